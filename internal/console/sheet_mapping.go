package console

import (
	"cmp"
	"slices"
	"strings"

	"deskbot/internal/batch"
	"deskbot/internal/markup"
	"deskbot/internal/replay"
	"deskbot/internal/routine"
	"deskbot/internal/rows"
)

// source is where a parameter gets its value: a column, or else a constant.
type source struct{ column, constant string }

func columnField(p routine.Param) string { return "column-" + paramField(p) }

// sourceOf returns what the page shows for a parameter.
func (s sheetView) sourceOf(p routine.Param) source {
	record := s.sheetRecord
	constant, isSet := record.Set[p.Name]
	_, isSecret := s.secrets[p.Name]
	if isSet || isSecret {
		return source{constant: constant}
	}
	if at := slices.Index(s.report.Params, p.Name); at >= 0 {
		return source{column: s.report.Columns[at]}
	}
	wanted := cmp.Or(record.Columns[p.Name], p.Name)
	if at := slices.IndexFunc(s.report.Header, func(header string) bool { return rows.Names(header, wanted) }); at >= 0 {
		return source{column: s.report.Header[at]}
	}
	if p.Default != nil && !s.routine.IsSecret(p.Name) {
		return source{constant: *p.Default}
	}
	return source{}
}

// unmapped lists the parameters that have neither a column nor a value.
func (s sheetView) unmapped() (names []string) {
	if s.routine == nil || s.report.Header == nil {
		return nil
	}
	for _, p := range s.routine.Params {
		if p.Default == nil && s.sourceOf(p) == (source{}) && s.secrets[p.Name] == "" {
			names = append(names, p.Name)
		}
	}
	return names
}

// oneLine is a header as a form gives it back, whatever line breaks it has.
func oneLine(header string) string { return strings.Join(strings.Fields(header), " ") }

func (v *visit) postedSource(view sheetView, p routine.Param) source {
	chosen := v.r.PostFormValue(columnField(p))
	if at := slices.IndexFunc(view.report.Header, func(header string) bool { return oneLine(header) == chosen }); chosen != "" && at >= 0 {
		return source{column: view.report.Header[at]}
	}
	return source{constant: v.r.PostFormValue(paramField(p))}
}

// mappingDiffers reports a form whose choices are not those that the rows were shown with.
func (v *visit) mappingDiffers(view sheetView) bool {
	record := view.sheetRecord
	if !v.r.PostForm.Has("encoding") {
		return false
	}
	if v.posted("encoding") != record.Encoding || v.r.PostFormValue("tab") != record.Sheet || v.posted("hidden") != string(record.Hidden) {
		return true
	}
	return view.routine != nil && slices.ContainsFunc(view.routine.Params, func(p routine.Param) bool {
		return v.r.PostForm.Has(columnField(p)) && v.postedSource(view, p) != view.sourceOf(p)
	})
}

func (v *visit) saveMapping(view sheetView) error {
	origin, secrets := view.Origin, routine.Values{}
	reread := v.posted("encoding") != origin.Encoding || v.r.PostFormValue("tab") != origin.Sheet
	origin.Encoding, origin.Sheet, origin.Hidden = v.posted("encoding"), v.r.PostFormValue("tab"), batch.Decision(v.posted("hidden"))
	origin.Columns, origin.Set = map[string]string{}, routine.Values{}
	if view.routine != nil && !reread { // otherwise the columns that were offered are not the file's
		for _, p := range view.routine.Params {
			from := v.postedSource(view, p)
			switch secret := view.routine.IsSecret(p.Name); {
			case from.column != "":
				origin.Columns[p.Name] = from.column
			case secret && cmp.Or(from.constant, view.secrets[p.Name]) != "":
				secrets[p.Name] = cmp.Or(from.constant, view.secrets[p.Name])
			case !secret && (from.constant != "" || p.Default != nil):
				origin.Set[p.Name] = from.constant
			}
		}
	}
	s := view.sheet
	return s.update(func() { s.Origin, s.secrets = origin, secrets })
}

// mapping is the form that says which column feeds which field, and how the file is read.
func (p *sheetPage) mapping() markup.HTML {
	if p.working {
		return markup.HTML{}
	}
	record := p.sheetRecord
	var fields markup.HTML
	if p.routine != nil && p.report.Header != nil {
		fields = el("div", markup.Each(p.routine.Params, p.paramMapping))
	}
	notes := markup.Each(p.report.Notes, func(note string) markup.HTML { return text("p.note.quiet.small", p.plainText(note)) })
	untried := p.counts[groupDone] <= 1 && p.counts[groupNew] > 0 && p.counts[groupDecide] == 0
	return keyed("div", el("details.card", markup.Flag("open", p.fault != nil || untried),
		text("summary.offer", p.say("Which column goes where")),
		p.form("form", p.page(), attr("id", mappingForm), hidden("seen", p.token), fields, notes,
			markup.If(p.routine == nil, text("p.notice.plain", p.say("The model finds that out in the first row. You see it before the others are entered."))),
			el("details", markup.Flag("open", p.fault != nil || len(p.report.Tabs) > 0), text("summary", p.say("How the file is read")),
				el("div.pair", p.tabField(),
					field("encoding", p.say("If the text is garbled"), "", p.choice("encoding", record.Encoding, []option{
						{"", p.say("Auto")}, {"gbk", p.say("Simplified Chinese (GBK)")}, {"big5", p.say("Traditional Chinese (Big5)")},
						{"windows-1252", p.say("Western European")}, {"utf-8", "UTF-8"},
					})),
					field("hidden", p.say("Hidden rows"), "", p.choice("hidden", string(record.Hidden), []option{
						{"", p.say("Auto")}, {string(batch.Enter), p.say("Enter them too")}, {string(batch.Skip), p.say("Leave them out")},
					})))),
			el("div.buttons", button("button", "do", "map", p.say("Apply"))))))
}

// choice is a drop-down that also offers what is chosen now, should that be none of the usual.
func (v *visit) choice(name, chosen string, options []option) markup.HTML {
	if !slices.ContainsFunc(options, func(o option) bool { return o.value == chosen }) {
		options = append(options, option{chosen, chosen})
	}
	return v.dropdown(name, chosen, options)
}

func (p *sheetPage) tabField() markup.HTML {
	options := []option{{"", p.say("Auto")}}
	for _, tab := range p.report.Tabs {
		options = append(options, option{tab, tab})
	}
	return field("tab", p.say("Sheet"), "", p.choice("tab", p.Sheet, options))
}

func (p *sheetPage) paramMapping(param routine.Param) markup.HTML {
	var fields []string
	for _, to := range p.routine.Destinations() {
		if to.Param == param.Name && !slices.Contains(fields, to.Field) {
			fields = append(fields, to.Field)
		}
	}
	goes := p.say("goes into %q", strings.Join(fields, ", "))
	if fields == nil {
		goes = param.Description
	}
	options := []option{{"", p.say("No column: the same for every row")}}
	for _, header := range p.report.Header {
		if header != "" {
			options = append(options, option{oneLine(header), p.say("Column %q", oneLine(header))})
		}
	}
	from, sample, kind := p.sourceOf(param), "", "text"
	if at := slices.Index(p.report.Columns, from.column); at >= 0 && from.column != "" && len(p.rows) > 0 {
		sample = p.say("such as %s", replay.Clip(p.rows[0].Cells[at], 40))
	}
	if p.routine.IsSecret(param.Name) {
		kind = "password"
		p.r.PostForm.Del(paramField(param))
	}
	label := p.say("The value of %s", param.Name)
	return el("div.mapping", el("label", attr("for", columnField(param)), markup.Text(param.Name), text("span.quiet.small", goes)),
		p.dropdown(columnField(param), oneLine(from.column), options), el("div", text("span.sample.quiet.small", sample),
			p.input(paramField(param), from.constant, attr("type", kind), attr("aria-label", label), attr("placeholder", label), attr("autocomplete", "off"))))
}
