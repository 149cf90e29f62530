package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// draftForms drafts what the kind's forms do: they narrow its list, create a
// record, edit one and add to one.
func (k *kindDrafter) draftForms() {
	k.addSearches()
	k.addFilters()
	k.addBlanks()
	if k.Section != nil {
		k.addSection()
	}
	for _, view := range k.Views {
		k.addView(view)
	}
	k.draftChanges()
}

func (k *kindDrafter) draftChanges() {
	if k.New != nil {
		k.addCreate()
	}
	if k.Edit != nil {
		which := k.byID()
		if k.Edit.Link != nil {
			which = ", by the " + editID + " that get-" + k.One + " gives"
		}
		desc := "Change one " + spoken(k.One) + which + "; fields left out keep their values"
		k.addChange(k.editPage(), k.Edit, true, "update-"+k.One, desc)
	}
	if len(k.Records) > 0 {
		k.addComment(k.recordPage(k.Records[0].Page, k.Records[0].Record, "id"))
	}
	if k.Edit == nil {
		k.addButtons()
	}
}

// maxButtonActions is how many of a record's buttons become actions.
const maxButtonActions = 3

// addButtons drafts the buttons that change a record's state, such as Close. They
// are all the editing that some sites offer.
func (k *kindDrafter) addButtons() {
	var names []string
	for _, record := range k.Records {
		s := k.recordPage(record.Page, record.Record, "id")
		for _, f := range s.forms {
			a := k.drafter.mainAction(s, f)
			if a == nil || a.isGET() || a.asksAnything() || a.deletes() || a.signsOut() || !a.isAbout(s.route) {
				continue
			}
			isInFrame := slices.ContainsFunc(k.List.Forms(), func(other *form.Form) bool {
				b := other.MainButton()
				isInRow := k.List.InList(page.Evidence{Link: page.Link{Node: other.Node}})
				return b != nil && a.button != nil && b.Label == a.button.Label && !isInRow
			})
			if isInFrame || !record.ShowsTitle() {
				continue
			}
			verb := a.buttonVerb()
			if name := withNoun(verb, k.One); verb != "" && !slices.Contains(names, name) && len(names) < maxButtonActions {
				names = append(names, name)
				k.addChange(s, &FoundForm{Form: f, Page: record.Page}, false, name, "Press “"+a.label()+"” on one "+spoken(k.One)+k.byID())
			}
		}
	}
}

func (k *kindDrafter) addCreate() {
	s, choice := copyOf(k.New.Page), k.New.Choice
	s.route = k.New.Page.wayIn()
	if choice != nil {
		s.route = Claim(s.route, []Scope{choice.Scope})
	}
	s.route = Claim(s.route, k.Scopes)
	parents := claimParents(s.route)
	desc := "Create a new " + spoken(k.One)
	if k.New.Record.ID != "" {
		s, desc = k.recordPage(k.New.Page, k.New.Record, "id"), desc+", whose id is a name that you choose"
	}
	create := k.addChange(s, k.New, false, "create-"+k.One, desc)
	if create == nil {
		return
	}
	for _, parent := range parents {
		if _, in := create.Input(parent.Input); in != nil {
			in.Required, in.Default = false, literal(parent.Value)
			in.Desc = cmp.Or(in.Desc, "the id of what it is made in")
		}
	}
	k.confirmInList(create)
	if choice == nil {
		return
	}
	if _, in := create.Input(choice.Name); in != nil {
		in.Desc = text.Printable(text.Line("one of "+strings.Join(choice.offers, ", "), 300))
	}
}

// markScripted has op load and send f as exploring has.
func (f *FoundForm) markScripted(op *spec.Operation) {
	declared := op.Form
	declared.Scripted = f.IsDrawn() && f.Sending == nil
	if f.Sending == nil {
		return
	}
	declared.Rehearsed, declared.Button, declared.Preview = true, f.Sending.Button, false
	if file := op.File(); file != nil && file.Optional { // a rehearsal picks no file
		op.Body.Multipart.File = nil
	}
}

var isParentKey = text.Set(`board cat category f fid folder forum parent project`)

// claimParents makes an input of each key such as project_id=1 in the address of a
// New form, and returns those.
func claimParents(r route.Route) []route.Part {
	var parents []route.Part
	for i, p := range r.Query {
		isParent := (strings.HasSuffix(p.Key, "_id") || isParentKey(p.Key)) && route.IsNumber(p.Value) && p.Value != "0"
		if isParent && p.Input == "" {
			r.Claim(&r.Query[i], p.Key)
			parents = append(parents, r.Query[i])
		}
	}
	return parents
}

func (k *kindDrafter) editPage() *sourcePage {
	if k.Edit.Link != nil {
		return k.recordPage(k.Edit.Page, k.Edit.Record, editID)
	}
	return k.recordPage(k.Edit.Page, k.Edit.Record, "id")
}

// recordPage returns the source of a page about a record, with input for its id.
func (k *kindDrafter) recordPage(p *Page, record Record, input string) *sourcePage {
	s := copyOf(p)
	if s.route = p.wayIn(); s.route.FindLast(record.ID) == nil {
		s.route = p.Route(s.URL())
	}
	if part := s.route.FindLast(record.ID); part != nil {
		part.Input = input
	}
	s.route = Claim(s.route, slices.Concat(record.Parents, k.Scopes))
	return s
}

// wayIn returns the address at which to open p again. That is the one that led on to it, if
// that gave a command of its own, as task=edit does: a site may show the form only after it.
func (p *Page) wayIn() route.Route {
	landed := p.Route(p.URL())
	if p.Asked == nil {
		return landed
	}
	asked := p.Route(p.Asked)
	isSpent := func(part route.Part) bool { return route.IsRoutingKey(part.Key) && landed.Get(part.Key) == nil }
	if asked.Path() == landed.Path() && slices.ContainsFunc(asked.Query, isSpent) {
		return asked
	}
	return landed
}

// mainAction returns the action that presses the main button of f, or nil if it goes elsewhere.
func (d *drafter) mainAction(s *sourcePage, f *form.Form) *formAction {
	return d.foundAction(s, &FoundForm{Form: f})
}

// foundAction is [drafter.mainAction] for a form that a script may send.
func (d *drafter) foundAction(s *sourcePage, f *FoundForm) *formAction {
	a := &formAction{Form: f.Form, button: f.MainButton(), drafter: d, source: s, parsed: s.page}
	a.sent, a.copies = f.Target(a.button), []*formAction{a}
	if f.Sending != nil {
		a.Form = f.WithUnnamed()
		a.button, a.sent.Method, a.sent.URL = nil, f.Sending.Method, f.Sending.URL
	}
	if a.sent.URL == nil || !isOrdinary(a.sent.URL) || !address.SameOrigin(a.sent.URL, s.URL()) {
		return nil
	}
	a.target = s.parse(a.sent.URL)
	return a
}

// addChange returns the action that it has added, or nil.
func (k *kindDrafter) addChange(s *sourcePage, f *FoundForm, edits bool, name, desc string) *spec.Operation {
	a := k.drafter.foundAction(s, f)
	if a == nil {
		return nil
	}
	if edits && !slices.ContainsFunc(a.Fields, func(field *form.Field) bool { return !field.Hidden && !field.ReadOnly }) {
		return nil // it only shows the record
	}
	makesAccount := f == k.New && a.NewPasswords() != nil
	if !makesAccount && (a.requiresPassword() || a.needsPassword() && len(a.PasswordsInView()) > 1) {
		k.drafter.LeaveOut(name, "its form asks for a password")
		return nil
	}
	k.drafter.isFirstChange(a.key(), edits) // so that a page that was given does not draft it again
	op := a.changeAt(a.withoutVisit(s.route), edits)
	if op == nil || op.Form == nil && (f.Sending != nil || makesAccount) {
		return nil
	}
	if op.Form != nil {
		f.markScripted(op)
		op.Form.NewPassword = makesAccount
	}
	if makesAccount {
		desc += "; if it needs a password, it gets a random one that no one is told"
	}
	if said := text.Words(a.label()); len(said) > 0 && said[0] == "next" {
		desc += "; this is only the first step, “" + a.label() + "”, so open the page that it leads to"
	}
	op.Name, op.Desc = name, desc
	k.describeScopes(op)
	k.others = append(k.others, formResult{*a.named(op), s})
	return &k.others[len(k.others)-1].Operation
}

// addComment drafts the form under a record that takes a text, if there is one.
func (k *kindDrafter) addComment(s *sourcePage) {
	for _, f := range s.forms {
		shown := shownFields(f)
		isEmptyText := func(field *form.Field) bool { return field.Type == "textarea" && field.IsEmpty() }
		takesText := slices.ContainsFunc(shown, isEmptyText) && len(shown) <= maxCommentFields
		isEdit := k.Edit != nil && k.Edit.Form == f
		a := k.drafter.mainAction(s, f)
		if !takesText || isEdit || a == nil || f.Purpose() != form.Change || a.deletes() || !a.isAbout(s.route) {
			continue
		}
		if n := s.tree.byHTML[f.Node]; n != nil && !n.unseen && a.saysComment() {
			k.addChange(s, &FoundForm{Form: f, Page: k.Records[0].Page}, false, "comment-on-"+k.One, "Add a comment to one "+spoken(k.One)+k.byID())
			return
		}
	}
}

const maxCommentFields = 5

var commentWord = text.Pattern(`(?i)comment|reply|kommentar|댓글|コメント|评论`)

func (a *formAction) saysComment() bool {
	said := []string{a.label(), a.sent.URL.Path, a.ID}
	for _, field := range a.Fields {
		said = append(said, field.Name)
	}
	return slices.ContainsFunc(said, commentWord().MatchString)
}
