package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"deskbot/internal/action"
	"deskbot/internal/approval"
	"deskbot/internal/desktop"
	"deskbot/internal/desktop/desktoptest"
	"deskbot/internal/engine"
	"deskbot/internal/engine/enginetest"
	"deskbot/internal/journal"
	"deskbot/internal/lang"
)

// order is a form whose Save button shows that it was pressed.
type order struct {
	window                            *desktoptest.Window
	quantity, customer, urgent, total *desktoptest.Control
}

func openOrder(r *enginetest.Rig) order {
	w := r.Desk.Open("Orders")
	status := w.Label("Ready")
	w.Button("Save", func() { status.SetName("Saved") })
	return order{
		window: w, quantity: w.Field("Quantity").SetValue("5"), customer: w.Field("Customer").SetValue("Ada").SetState(desktop.ReadOnly),
		urgent: w.Add(desktop.RoleCheckBox, "Urgent"), total: w.Label("Total 50.00"),
	}
}

// slowPerson says yes after a while, during which something happens at the first question. The second gets again.
func slowPerson(meanwhile func(), again approval.Answer) *person {
	return &person{answer: func(_ context.Context, n int) (approval.Answer, error) {
		if n > 1 {
			return again, nil
		}
		meanwhile()
		time.Sleep(95 * time.Second)
		return approval.Answer{Yes: true}, nil
	}}
}

func TestAYesLapsesWhenTheFormChanges(t *testing.T) {
	for want, change := range map[string]func(order){
		`"5", and is now "500"`:       func(o order) { o.quantity.SetValue("500") },
		`"5", and is now ""`:          func(o order) { o.quantity.Remove() },
		`"Ada", and is now "Bob"`:     func(o order) { o.customer.SetValue("Bob") },
		`"", and is now "checked"`:    func(o order) { o.urgent.SetState(desktop.Checked) },
		`is now "Total 5,000.00"`:     func(o order) { o.total.SetName("Total 5,000.00") },
		`"", and is now "another 17"`: func(o order) { o.window.Field("Note").SetValue("another 17") },
	} {
		for _, batch := range []bool{false, true} {
			enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
				o := openOrder(r)
				p := slowPerson(func() { change(o) }, approval.Answer{})
				job := r.Job(engine.Options{Approver: p})
				run := job.Batch
				if batch {
					run = func(ctx context.Context, calls []action.Call) []action.Result {
						results, _ := job.ApprovedBatch(ctx, calls)
						return results
					}
				}
				result := run(t.Context(), []action.Call{r.Call(clickSave)})[0]
				r.WantReceived()
				if len(p.asked) != 2 || !result.Declined || !strings.Contains(fmt.Sprint(p.asked[1].Details()), want) {
					t.Fatalf("%s: got %s after %+v", want, action.Encode(result), p.asked)
				}
				if first := fmt.Sprint(p.asked[0].Details()); !strings.Contains(first, `"Quantity" holds "5"`) {
					t.Errorf("the first question shows %s", first)
				}
			})
		}
	}
}

func TestASecondYesIsJournalledAsOneActionOnTheNewValues(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		o := openOrder(r)
		var journalled []string
		job := r.Job(engine.Options{
			Approver: slowPerson(func() { o.quantity.SetValue("500") }, approval.Answer{Yes: true}),
			Listener: func(e journal.Event) {
				if e.Action != nil {
					journalled = append(journalled, e.Action.Intent.Form.Fields[0].Value)
				}
			},
		})
		job.BeginTask()
		if result := job.Do(t.Context(), r.Call(clickSave)); !result.OK || fmt.Sprint(journalled) != "[500]" {
			t.Errorf("got %s, and the journal has %q", action.Encode(result), journalled)
		}
		r.WantReceived("click Save")
	})
}

func TestAYesOutlastsClocksTickersAndHints(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		o := openOrder(r)
		o.window.Field("Entered at").SetValue(time.Now().Format("15:04"))
		clock, queue := o.window.Field("Now").SetValue(time.Now().Format("15:04:05")), o.window.Label("0 messages")
		go func() {
			for n := 1; t.Context().Err() == nil; n++ {
				clock.SetValue(time.Now().Format("15:04:05"))
				queue.SetName(fmt.Sprint(n/2, " messages"))
				select {
				case <-time.After(time.Second):
				case <-t.Context().Done():
				}
			}
		}()
		p := slowPerson(func() { o.window.Label("F2 saves the order") }, approval.Answer{})
		if result := r.Job(engine.Options{Approver: p}).Do(t.Context(), r.Call(clickSave)); !result.OK {
			t.Errorf("got %s after %+v", action.Encode(result), p.asked[1:])
		}
	})
}

func TestABatchMayChangeItsOwnForm(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		openOrder(r)
		p := slowPerson(func() {}, approval.Answer{})
		calls := []action.Call{r.Call(`{"action":"type","target":"Quantity","text":"7"}`), r.Call(clickSave)}
		results, err := r.Job(engine.Options{Approver: p}).ApprovedBatch(t.Context(), calls)
		if err != nil || len(results) != 2 || !results[1].OK || len(p.asked) != 1 {
			t.Errorf("got %s, %v after %d questions", action.Encode(results), err, len(p.asked))
		}
	})
}

// Where a question ends its round, the answer comes to a request that was made afresh.
func TestAnAnswerToAnEarlierQuestionCoversOnlyWhatThatShowed(t *testing.T) {
	enginetest.Run(t, func(t *testing.T, r *enginetest.Rig) {
		o, p := openOrder(r), &person{}
		p.answer = func(_ context.Context, n int) (approval.Answer, error) {
			return approval.Answer{Yes: n == 2, Saw: p.asked[0].Shown}, nil
		}
		job := r.Job(engine.Options{Approver: p})
		job.Do(t.Context(), r.Call(clickSave))
		o.quantity.SetValue("500")
		if result := job.Do(t.Context(), r.Call(clickSave)); !result.Declined || len(p.asked) != 3 {
			t.Errorf("got %s after %d questions", action.Encode(result), len(p.asked))
		}
		r.WantReceived()
	})
}

func TestTheDetailsOfAQuestionReadInChinese(t *testing.T) {
	quantity := action.Shown{Kind: action.Entered, Name: `textbox "数量"`, Value: "500"}
	var got []string
	for _, line := range (approval.Request{Shown: []action.Shown{quantity}, Changed: []approval.Difference{{Shown: quantity, Was: "5"}}}).Details() {
		got = append(got, lang.Chinese.Translate(line.EN))
	}
	if all := strings.Join(got, "\n"); len(got) != 2 || strings.ContainsAny(all, "aeiou") || !strings.Contains(all, "500") {
		t.Errorf("got %s", all)
	}
}
