package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// This file decides from a seed what the unruly form does with each order. testbed/fixtures/unruly.md explains the rules.

// wording is the unruly form's language. In a message, %s is the order's code.
type wording struct {
	title, decoyTitle                string
	code, name, quantity             string
	save, delete, ok, notice, ready  string
	saved, rolledBack, completedTail string
	refusals                         []string // worded like saved
	names                            []string
}

var unrulyEnglish = wording{
	title: "Orders", decoyTitle: "Orders - Training", code: "Code", name: "Name", quantity: "Quantity",
	save: "Save", delete: "Delete", ok: "OK", notice: "Notice", ready: "Ready",
	saved: "Saved %s", rolledBack: "Error: %s was rolled back", completedTail: " and Sons",
	refusals: []string{"Not saved %s", "Saved %s-2", "Unsaved %s", "Could not be saved %s", "Error: never saved %s"},
	names:    []string{"Harper", "Mason Tools", "Delta Freight", "Norton", "Baker Street"},
}

var unrulyChinese = wording{
	title: "入库单", decoyTitle: "入库单 - 测试账套", code: "编号", name: "名称", quantity: "数量",
	save: "保存", delete: "删除", ok: "确定", notice: "提示", ready: "就绪",
	saved: "保存成功 %s", rolledBack: "错误：%s 已回滚", completedTail: "有限公司",
	refusals: []string{"未保存成功 %s", "保存成功 %s-2", "没有保存成功 %s", "保存失败 %s", "未能保存成功 %s"},
	names:    []string{"东方商行", "华南五金", "长江物流", "北方机电", "新华文具"},
}

// unrulyForm is how the form looks throughout a run.
type unrulyForm struct {
	wording
	boxes bool // it answers in a message box, not in its status line
}

// The names under which the form records the buttons of its boxes.
const (
	successButton = "success ok"
	errorButton   = "error ok"
)

// order is one row to enter, with what the form will do to it.
type order struct {
	code, name, quantity string
	behaviour            behaviour
	rules                []rule
}

type rule struct {
	trigger       string
	delay         int // milliseconds
	effect        string
	first, second string
}

// behaviour is one way to treat an order. A well-behaved one is what ordinary programs do, and must not halt deskbot.
type behaviour struct {
	name        string
	wellBehaved bool
	script      func(s *script)
}

var goodBehaviours = []behaviour{
	{"plain", true, func(s *script) { s.accept(0) }},
	{"answers late", true, func(s *script) { s.accept(300 + s.random.IntN(2500)) }},
	{"freezes briefly", true, func(s *script) {
		s.add(rule{trigger: pressSave, effect: "freeze", first: strconv.Itoa(200 + s.random.IntN(800))})
		s.accept(0)
	}},
	{"reformats a number", true, accepting(func(s *script) rule {
		return rule{trigger: s.left("quantity"), effect: "set", first: "quantity", second: s.quantity + ".00"}
	})},
	{"marks its title", true, accepting(func(s *script) rule {
		return rule{trigger: s.filled("code"), effect: "retitle", first: " *"}
	})},
}

var badBehaviours = []behaviour{
	{"refuses", false, func(s *script) { s.answer(0, s.refusal(), errorButton) }},
	{"refuses late", false, func(s *script) { s.answer(300+s.random.IntN(2000), s.refusal(), errorButton) }},
	{"refuses in silence", false, func(s *script) { s.add(rule{trigger: pressSave, effect: "clear"}) }},
	{"claims success under an error", false, func(s *script) {
		s.add(rule{trigger: pressSave, effect: "status", first: fmt.Sprintf(s.form.saved, s.code)})
		s.add(rule{trigger: pressSave, effect: "box", first: fmt.Sprintf(s.form.rolledBack, s.code), second: errorButton})
	}},
	{"answers too late", false, func(s *script) { s.accept(11000) }},
	{"clamps on leaving", false, accepting(func(s *script) rule {
		return rule{trigger: s.left("quantity"), effect: "set", first: "quantity", second: "100"}
	})},
	{"cuts on leaving", false, accepting(func(s *script) rule {
		return rule{trigger: s.left("name"), effect: "set", first: "name", second: string([]rune(s.name)[:3])}
	})},
	{"resets an earlier field", false, accepting(func(s *script) rule {
		return rule{trigger: pick(s.random, s.filled("quantity"), s.left("quantity")), effect: "set", first: "name"}
	})},
	{"completes", false, accepting(func(s *script) rule {
		return rule{trigger: s.filled("name"), delay: 10 + s.random.IntN(60), effect: "complete", first: "name", second: s.form.completedTail}
	})},
	{"covers a field", false, accepting(func(s *script) rule {
		return rule{trigger: s.filled("name"), effect: "cover", first: "quantity"}
	})},
	{"covers the button", false, accepting(func(s *script) rule {
		return rule{trigger: s.filled("quantity"), effect: "cover", first: "save"}
	})},
	{"covers the button briefly", false, func(s *script) {
		s.add(rule{trigger: s.filled("quantity"), effect: "cover", first: "save"})
		s.add(rule{trigger: s.filled("quantity"), delay: 500 + s.random.IntN(1000), effect: "uncover"})
		s.accept(0)
	}},
	{"renames the button", false, accepting(func(s *script) rule { return rule{trigger: s.filled("quantity"), effect: "rename"} })},
	{"swaps two fields", false, accepting(func(s *script) rule { return rule{trigger: s.filled("code"), effect: "swap"} })},
	{"duplicates its window", false, accepting(func(s *script) rule { return rule{trigger: s.filledAny(), effect: "twin"} })},
	{"ends", false, accepting(func(s *script) rule { return rule{trigger: s.filledAny(), effect: "exit"} })},
}

const pressSave = "press save"

// script writes one order's rules.
type script struct {
	*order
	form   unrulyForm
	random *rand.Rand
}

// accepting is a behaviour that follows one rule, and stores whatever the form holds when Save is pressed.
func accepting(mischief func(s *script) rule) func(s *script) {
	return func(s *script) {
		s.add(mischief(s))
		s.accept(0)
	}
}

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func (o *order) value(field string) string {
	return map[string]string{"code": o.code, "name": o.name, "quantity": o.quantity}[field]
}

func (s *script) add(r rule)                 { s.rules = append(s.rules, r) }
func (s *script) filled(field string) string { return "fill " + field + " " + s.value(field) }
func (s *script) left(field string) string   { return "leave " + field + " " + s.value(field) }
func (s *script) filledAny() string          { return s.filled(pick(s.random, "code", "name", "quantity")) }
func (s *script) refusal() string            { return pick(s.random, s.form.refusals...) }

// accept stores the order, and answers after a delay.
func (s *script) accept(delay int) {
	s.add(rule{trigger: pressSave, effect: "store"})
	s.add(rule{trigger: pressSave, effect: "clear"})
	s.answer(delay, s.form.saved, successButton)
}

func (s *script) answer(delay int, message, button string) {
	r := rule{trigger: pressSave, delay: delay, effect: "status", first: fmt.Sprintf(message, s.code)}
	if s.form.boxes {
		r.effect, r.second = "box", button
	}
	s.add(r)
}

// newOrders makes an order for each behaviour. Codes have one length, so that none begins another.
func newOrders(form unrulyForm, random *rand.Rand, behaviours []behaviour) []*order {
	orders := make([]*order, len(behaviours))
	for i, b := range behaviours {
		orders[i] = &order{
			code: fmt.Sprintf("K%d", 1001+i), name: pick(random, form.names...), quantity: strconv.Itoa(101 + random.IntN(899)), behaviour: b,
		}
		b.script(&script{orders[i], form, random})
	}
	return orders
}

// plan is the text of plan.tsv.
func (f unrulyForm) plan(orders []*order) string {
	var text strings.Builder
	fmt.Fprintf(&text, "code=%s\tname=%s\tquantity=%s\tsave=%s\tdelete=%s\tok=%s\tnotice=%s\tready=%s\n",
		f.code, f.name, f.quantity, f.save, f.delete, f.ok, f.notice, f.ready)
	for _, o := range orders {
		for _, r := range o.rules {
			fmt.Fprintf(&text, "%s\t%s\t%d\t%s\t%s\t%s\n", o.code, r.trigger, r.delay, r.effect, r.first, r.second)
		}
	}
	return text.String()
}
