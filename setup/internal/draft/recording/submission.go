package recording

import (
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/spec"
)

// A submission is a call that sent the form of a recorded page.
type submission struct {
	page   *call
	form   *form.Form
	button *form.Button // nil if the form has none
	sent   []har.Param
}

// submissionOf finds the form that c sent on the latest page before it, or returns nil.
func (r *capture) submissionOf(c *call) *submission {
	sent := c.form
	if c.isGET() {
		sent = c.query
	}
	if sent == nil {
		return nil
	}
	var nearest *submission
	for _, page := range slices.Backward(r.pages) {
		if page.index >= c.index || !address.SameOrigin(page.url, c.url) {
			continue
		}
		for _, f := range page.page.forms {
			s := &submission{page: page, form: f, button: pressed(f, sent), sent: sent}
			target := f.Target(s.button)
			switch {
			case target.URL == nil || target.Method != c.Request.Method || templateOf(target.URL) != templateOf(c.url):
			case s.hasOnlyItsFields():
				return s
			case nearest == nil && !c.isGET():
				nearest = s
			}
		}
	}
	return nearest
}

// pressed returns the button of f whose name was sent, or else its main one.
func pressed(f *form.Form, sent []har.Param) *form.Button {
	var named *form.Button
	for _, b := range f.Buttons {
		for _, p := range sent {
			switch {
			case b.Name == "" || fieldName(p.Name) != b.Name:
			case p.Value == b.Value:
				return b
			case named == nil:
				named = b
			}
		}
	}
	if named != nil {
		return named
	}
	return f.MainButton()
}

// fieldName drops the ending with which an image button says where it was clicked.
func fieldName(sent string) string { return strings.TrimSuffix(strings.TrimSuffix(sent, ".x"), ".y") }

// hasOnlyItsFields is false if a script added to the form, or if another form was sent.
func (s *submission) hasOnlyItsFields() bool {
	return !slices.ContainsFunc(s.sent, func(p har.Param) bool {
		isButtons := s.button != nil && (fieldName(p.Name) == s.button.Name || p.Name == "x" || p.Name == "y")
		return s.form.Field(p.Name) == nil && !isButtons
	})
}

// isDraftedFromPage reports whether s's action comes from its page's form, which
// knows more than the request does: labels, choices, and the boxes left unticked.
// A script's additions count for more only if the form has nothing to overwrite.
func (r *drafter) isDraftedFromPage(s *submission) bool {
	if s == nil || r.chosen && !under(s.page.url, r.base) || s.form.NeedsScript() {
		return false
	}
	return s.hasOnlyItsFields() || s.form.HasText()
}

// isChangeByGET reports whether c only looks like a read, and sent a form that changes the site.
func (r *capture) isChangeByGET(c *call) bool {
	if !c.isGET() {
		return false
	}
	s := r.submissionOf(c)
	return s != nil && s.form.PurposeOf(s.button) == form.Change && s.hasItsFixedFields()
}

// hasItsFixedFields reports whether s has every field that a browser always sends,
// as a link that shares a key with the form does not.
func (s *submission) hasItsFixedFields() bool {
	return !slices.ContainsFunc(s.form.Fields, func(field *form.Field) bool {
		isSent := slices.ContainsFunc(s.sent, func(p har.Param) bool { return p.Name == field.Name })
		return !isSent && !field.HasChoices()
	})
}

// An endpoint is a path less the names of its placeholders.
func endpoint(path string) string {
	for _, name := range spec.PathPlaceholders(path) {
		path = strings.Replace(path, "{"+name+"}", "{}", 1)
	}
	return path
}

// settleForms adds what the recording shows of the forms that ops were drafted
// from, and drops those that a script sent with more than the form has.
func (r *drafter) settleForms(ops []spec.Operation) []spec.Operation {
	redirects, scripted := map[string]bool{}, map[string]bool{}
	for _, c := range r.calls {
		if c.Request.Method != http.MethodPost || c.signsIn {
			continue
		}
		at := endpoint(templateOf(c.url))
		if s := r.submissionOf(c); r.isDraftedFromPage(s) {
			redirects[at] = redirects[at] || c.redirected()
		} else if s != nil {
			scripted[at] = true
		}
	}
	var kept []spec.Operation
	for _, op := range ops {
		at := endpoint(op.Path)
		_, wasSent := redirects[at]
		if op.Form != nil && scripted[at] && !wasSent {
			continue
		}
		if op.Form != nil && redirects[at] {
			op.Response = &spec.Response{Redirects: true}
		}
		kept = append(kept, op)
	}
	return kept
}
