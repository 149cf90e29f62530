package outcome

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/jsontree"
)

// judgeSameForm reads a page that has the very form that was sent, for the same
// record or for none yet. Sites show it again when they refuse, in whatever words,
// and some when they have saved. A look at the record can settle that doubt.
func (a *answerPage) judgeSameForm() Verdict {
	i := slices.IndexFunc(a.forms, a.isSentForm)
	if i < 0 || a.succeeded {
		return Verdict{}
	}
	holds := a.holdsValues(a.forms[i])
	switch {
	case holds && a.errors != nil:
		return Verdict{Kind: Refused, Why: "the site showed the form again, with an error", Said: said(a.errors)}
	case holds:
		return doubt("it showed the form again with what was sent, and no word of success", a.news())
	case a.keepsOldText(a.forms[i]):
		return doubt("it showed the form again as it was before, and no word of success", a.news())
	}
	return Verdict{}
}

func (c Change) isSentForm(f *form.Form) bool {
	if c.Form == nil {
		return false
	}
	ours, theirs := c.Form.Target(c.Form.MainButton()).URL, f.Target(f.MainButton()).URL
	if ours == nil || theirs == nil || ours.RequestURI() != theirs.RequestURI() {
		return false
	}
	return !slices.ContainsFunc(c.Form.Fields, func(field *form.Field) bool {
		again := f.Field(field.Name)
		if field.Type != "hidden" {
			return again == nil && c.wasSent(field.Name)
		}
		return !field.IsToken() && (again == nil || again.Text() != field.Text())
	})
}

// editsNewRecord reports whether f names a record by its id, where the form that was sent had none yet.
func (c Change) editsNewRecord(f *form.Form) bool {
	hasID := func(f *form.Form) bool {
		id := f.Field("id")
		return id != nil && id.Hidden && address.IsID(id.Text()) && id.Text() != "0"
	}
	return c.Form != nil && !hasID(c.Form) && hasID(f)
}

// holdsValues reports whether f has each text that the caller set, and there is one.
func (c Change) holdsValues(f *form.Form) bool {
	texts := 0
	for _, given := range c.values {
		field := f.Field(given.Key)
		if field == nil || field.HasChoices() {
			continue
		}
		if !isSameText(field.Text(), jsontree.Text(given.Value)) {
			return false
		}
		texts++
	}
	return texts > 0
}

// keepsOldText reports whether f still has a text that the caller replaced.
func (c Change) keepsOldText(f *form.Form) bool {
	return slices.ContainsFunc(c.values, func(given jsontree.Member) bool {
		was, is := c.Form.Field(given.Key), f.Field(given.Key)
		if was == nil || is == nil || was.HasChoices() || was.IsEmpty() {
			return false
		}
		isKept := is.Text() == was.Text() && !isSameText(is.Text(), jsontree.Text(given.Value))
		return isKept && c.Form.Overwrites(c.Form.MainButton())
	})
}

func isSameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// news returns the few lines that the page has and the form's page had not. They
// hold the site's reason where no markup calls it an error.
func (a *answerPage) news() string {
	const maxLines = 4
	var lines []string
	for _, m := range a.messages {
		if !a.ownWords(m.Text).IsEmpty() {
			lines = append(lines, m.Text)
		}
	}
	if a.Before == nil || len(lines) > maxLines {
		return ""
	}
	return joinComplaints(lines)
}
