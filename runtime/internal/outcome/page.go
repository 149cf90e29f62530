package outcome

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/notice"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// A shortAnswer is a page with room for a message, and no more.
const shortAnswer = 600 // bytes of text

// An answerPage is a page that came for a change.
type answerPage struct {
	Change
	page      *page.Page
	forms     []*form.Form // those for changes, less pop-ups
	messages  []notice.Message
	errors    []notice.Alert
	succeeded bool   // it has an alert of success
	text      string // less its forms' values
	isLanding bool   // a redirect led to it
}

// read takes from p what is new since the page before, and not the caller's own words.
func (c Change) read(p *page.Page) *answerPage {
	a := &answerPage{Change: c, page: p, text: textOf(p)}
	old := map[string]bool{}
	if c.Before != nil {
		for _, m := range notice.Messages(c.Before) {
			old[m.Text] = true
		}
		for _, alert := range notice.Alerts(c.Before) {
			old[alert.Text] = true
		}
	}
	for _, alert := range notice.Alerts(p) {
		switch {
		case old[alert.Text] || c.ownWords(alert.Text).IsEmpty() || notice.InPopup(alert.Node):
		case notice.OfOtherForm(alert.Node, c.wasSent):
		case alert.Kind == notice.Success:
			a.succeeded = true
		case alert.Kind == notice.Error:
			a.errors = append(a.errors, alert)
		}
	}
	a.messages = slices.DeleteFunc(notice.Messages(p), func(m notice.Message) bool { return old[m.Text] })
	a.forms = slices.DeleteFunc(form.All(p), func(f *form.Form) bool {
		return f.Purpose() != form.Change || notice.InPopup(f.Node)
	})
	if !slices.ContainsFunc(a.messages, saysSaved) {
		a.errors = append(a.errors, a.complaintsOfGaps()...)
	}
	return a
}

var emptyFieldWords = words.NewList(`cannot_be_empty cannot_be_blank can_t_be_blank must_not_be_empty may_not_be_empty
	must_not_be_blank is_required is_mandatory must_be_filled`)

// complaintsOfGaps returns the lines, which no markup calls errors, that name an empty
// field of the form that was sent and say that it must be filled in.
func (a *answerPage) complaintsOfGaps() (complaints []notice.Alert) {
	i := slices.IndexFunc(a.forms, func(f *form.Form) bool { return a.isSentForm(f) && a.holdsValues(f) })
	if i < 0 {
		return nil
	}
	for _, m := range a.messages {
		own := a.ownWords(m.Text)
		isNamedGap := func(field *form.Field) bool {
			called := text.Words(cmp.Or(field.Label, field.Name))
			return !field.Hidden && field.IsEmpty() && len(called) > 0 && holds(own, words.Of(called[0]))
		}
		if own.Has(emptyFieldWords) && slices.ContainsFunc(a.forms[i].Fields, isNamedGap) {
			complaints = append(complaints, notice.Alert{Kind: notice.Error, Text: m.Text, Node: m.Node})
		}
	}
	return complaints
}

func (c Change) wasSent(field string) bool {
	_, found := c.values.Get(field)
	return found
}

func textOf(p *page.Page) string {
	var b strings.Builder
	for n := range page.Visible(p.Root) {
		if n.Type == html.TextNode && !page.Is(n.Parent, atom.Textarea, atom.Option) {
			b.WriteString(" " + n.Data)
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// JudgePage reads the page that came as the answer itself.
func (c Change) JudgePage(p *page.Page) Verdict {
	a := c.read(p)
	if a.succeeded && a.errors == nil {
		return c.JudgeOther()
	}
	kept, field := a.formWithMainText()
	// An empty form beside the new record is for the next one.
	formAgain := kept != nil || a.hasFieldsAgain() && !a.showsMainText()
	if formAgain && a.errors != nil && !a.succeeded {
		return Verdict{Kind: Refused, Why: "the site showed the form again, with an error", Said: said(a.errors)}
	}
	if step := a.furtherStep(kept); step.Kind != Accepted {
		return step
	}
	if onward := a.judgeOnward(); onward.Kind != Accepted {
		return onward
	}
	failure := a.failure()
	switch {
	case c.MustRedirect && formAgain:
		why := "the site showed the form again instead of accepting it"
		return Verdict{Kind: Refused, Why: why, Said: failure.Said}
	case c.MustRedirect && failure.Kind == Doubtful && !a.succeeded && !a.showsMainText():
		return Verdict{Kind: Refused, Why: "the site answered with an error instead of a redirect", Said: failure.Said}
	case failure.Kind == Doubtful:
		return failure
	case c.MustRedirect:
		return c.JudgeOther()
	case kept != nil && c.editsNewRecord(kept):
	case kept != nil && (!field.Hidden || len(text.Words(field.Text())) > 1): // one hidden word is a record's key
		return doubt("it showed the form again with what was sent, and no word of success", a.news())
	case kept == nil && formAgain && c.startsOver(a):
		return doubt("it showed the form again, and neither what was sent nor a word of success", a.news())
	}
	verdict := a.judgeSameForm()
	verdict.IsSilent = verdict.Kind == Accepted && !a.showsMainText() && !slices.ContainsFunc(a.messages, saysSaved)
	return verdict
}

var savedWords = words.NewList(`saved updated success* done ok thank* gespeichert enregistré* guardado*`)

func saysSaved(m notice.Message) bool { return words.Of(m.Text).Has(savedWords) }

// startsOver reports whether a form for a new record has come back without its
// text. A site does that when it refuses, and when it has saved and waits for the next.
func (c Change) startsOver(a *answerPage) bool {
	return c.Form != nil && !a.mainText().IsEmpty() && !c.Form.Overwrites(c.Form.MainButton())
}

// judgeLanding reads the page that a redirect has led to. The redirect may have
// meant success, so only the very form that was sent is cause for more than a doubt.
func (c Change) judgeLanding(p *page.Page) Verdict {
	a := c.read(p)
	if a.succeeded && a.errors == nil {
		return Verdict{}
	}
	kept, field := a.formWithMainText()
	if kept != nil && !field.Hidden { // the record's own form, which may well have a preview
		kept = nil
	}
	a.isLanding = true
	if step := a.furtherStep(kept); step.Kind != Accepted {
		step.Kind = Doubtful
		return step
	}
	same, failure := a.judgeSameForm(), a.failure()
	if same.Kind == Refused || failure.Kind == Accepted {
		return same
	}
	return failure
}

func (a *answerPage) failure() Verdict {
	if a.errors != nil {
		return doubt("the page that followed shows an error", said(a.errors))
	}
	if notice.IsError(a.page) && !a.isNamedByCaller() {
		return doubt("the page that followed is an error page", InPage(a.page))
	}
	for _, m := range a.messages {
		isProminent := len(a.text) <= shortAnswer || page.IsHeading(m.Node)
		if !isProminent || !m.SaysFailure() || notice.OfOtherForm(m.Node, a.wasSent) {
			continue
		}
		if !a.showsMainText() && !a.ownWords(m.Text).IsEmpty() {
			return doubt("the page that followed reports a failure", m.Text)
		}
	}
	return Verdict{}
}

// isNamedByCaller reports whether the title or a heading of the page is a text of the change.
func (a *answerPage) isNamedByCaller() bool {
	title, _, _ := strings.Cut(a.page.Title(), " - ")
	return slices.Contains(a.texts, words.Of(title)) || slices.ContainsFunc(a.messages, func(m notice.Message) bool {
		return page.IsHeading(m.Node) && slices.Contains(a.texts, words.Of(m.Text))
	})
}

// formWithMainText returns the form that still holds what was sent, and where.
func (a *answerPage) formWithMainText() (*form.Form, *form.Field) {
	main := a.mainText()
	for _, f := range a.forms {
		for _, field := range f.Fields {
			if !main.IsEmpty() && !field.HasChoices() && words.Of(field.Text()) == main {
				return f, field
			}
		}
	}
	return nil, nil
}

func (a *answerPage) hasFieldsAgain() bool {
	for n := range page.Visible(a.page.Root) {
		isField := page.Is(n, atom.Input, atom.Select, atom.Textarea) && page.Attr(n, "type") != "hidden"
		if isField && a.wasSent(page.Attr(n, "name")) {
			return true
		}
	}
	return false
}

// showsMainText reports whether the page has what was sent as content, outside its errors.
func (a *answerPage) showsMainText() bool {
	return holds(words.Of(a.text), a.mainText()) && !holds(words.Of(said(a.errors)), a.mainText())
}
