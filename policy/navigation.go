package policy

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// judgeRole decides on a link that shows no sign of a change.
func (o opening) judgeRole() Decision {
	link := o.Target.Link
	switch {
	case link.Role == page.Record && o.mayAddItsPage():
		return Decision{false, "it may add its page to something"}
	case link.Role == page.Record:
		return Decision{true, "it is a record's own title or id"}
	case link.Role == page.Menu && o.hasID && o.saysAdd() && !o.asksForForm():
		return Decision{false, "it may add the record that it names to something"}
	case link.Role == page.Menu && o.keepsRobotsOff():
		return Decision{false, "the site marks it nofollow, as it may a link that acts"}
	case link.Role == page.Menu:
		return Decision{true, "it is a menu entry"}
	case link.Role == page.Pager:
		return Decision{true, "it turns the page"}
	case link.Role == page.Filter:
		return Decision{true, "it filters or sorts the list"}
	case o.Target.Route != "":
		return Decision{true, "a declared read sends it"}
	case link.Sibling != nil:
		return Decision{true, "its address has the shape of a record's or a menu entry's"}
	case link.Role == page.Prose:
		return Decision{false, "it is in running text, which anyone may have written"}
	case o.labelShowsForm() || o.addressShowsForm() || o.promisesEditForm():
		return Decision{true, "it shows a form"}
	case o.labelShowsRecord(), link.Role == page.Loose && o.addressShowsRecord():
		return Decision{true, "it shows a record"}
	case o.labelShowsAll():
		return Decision{true, "it shows all of a list"}
	case link.Role == page.Button:
		return Decision{false, "it is a button"}
	}
	return Decision{false, "nothing shows that it is navigation"}
}

// keepsRobotsOff reports whether the link is marked nofollow for no reason that
// shows. Sites also mark their searches, forms and sign-in so.
func (o opening) keepsRobotsOff() bool {
	link := o.Target.Link
	if link.Node == nil || !hint.HasWord(page.Attr(link.Node, "rel"), "nofollow") {
		return false
	}
	showsForm := o.labelShowsForm() || o.addressShowsForm() || address.IsSignIn(link.URL)
	return !showsForm && !hasReadingWord(link.Label+" "+link.URL.RequestURI())
}

// mayAddItsPage reports whether the link is like "Add link" in a list of a page's tools.
func (o opening) mayAddItsPage() bool {
	if o.hasID || !o.saysAdd() {
		return false
	}
	_, hasUnknownVerb := o.unknownVerb()
	return hasUnknownVerb
}

func (o opening) saysAdd() bool {
	all := words(o.Target.Link.Label)
	return len(all) > 0 && all[0] == "add"
}

// saysNew reports whether the link is like "New ticket" or "Add feed", and not "Add to feeds".
func (o opening) saysNew() bool {
	if o.Target.Link == nil || o.hasRole(page.Prose) {
		return false
	}
	all := words(o.Target.Link.Label)
	if len(all) < 2 || slices.Contains([]string{"to", "as", "me"}, all[1]) {
		return false
	}
	return all[0] == "add" || all[0] == "new" || all[0] == "create" && slices.Contains(all, "new")
}

// labelShowsForm reports whether the link says no more than "Edit" or "New task".
// "Change status" and "Add to cart" may act at once on the record that they name.
func (o opening) labelShowsForm() bool {
	all := words(o.Target.Link.Label)
	switch {
	case len(all) == 0 || !isFormLabel(all[0]) || o.dataKeys > 1:
		return false
	case all[0] == "add" && slices.Contains(all, "new"): // what is new is not the record that it names
		return o.dataKeys == 0 || !o.namesRecord() || o.asksForForm()
	case all[0] == "add" || all[0] == "insert" || slices.Contains([]string{"change", "ändern", "modificar"}, all[0]) && len(all) > 1:
		return !o.namesRecord()
	}
	return true
}

// asksForForm reports whether the link says "Add new", and has a verb such as do=newtask.
func (o opening) asksForForm() bool {
	return slices.Contains(words(o.Target.Link.Label), "new") && slices.ContainsFunc(o.fields, o.namesJoinedForm)
}

func (o opening) labelShowsRecord() bool {
	all := words(o.Target.Link.Label)
	switch phrase := strings.Join(all, " "); {
	case phrase == "read more", phrase == "continue reading": // "Read" alone may mark a message
		return true
	case slices.Contains(all, "permalink"): // its label is often a date as well
		return true
	}
	if len(all) == 0 {
		return false
	}
	return !slices.ContainsFunc(all, func(word string) bool { return !isViewLabel(word) }) || o.labelViewsThing(all)
}

// labelViewsThing reports whether the words all are like "View record" or "Show this
// expense". "Show in menu" may be a switch.
func (o opening) labelViewsThing(all []string) bool {
	_, hasUnknownVerb := o.unknownVerb()
	isShown := len(all) == 3 && all[0] == "show" && all[1] == "this"
	isViewed := len(all) == 2 && (all[0] == "view" || all[0] == "browse" || all[0] == "list")
	return (isShown || isViewed) && !hasUnknownVerb
}

// addressShowsRecord reports whether the address says that it only shows something.
func (o opening) addressShowsRecord() bool {
	shows := func(f field) bool { return f.isVerb() && isViewLabel(strings.ToLower(f.value)) }
	return o.dataKeys == 0 && slices.ContainsFunc(o.fields, shows)
}

// promisesEditForm reports whether the link says that it shows an Edit form, by its
// label, its icon or a key such as form=update, and gives no value to save.
func (o opening) promisesEditForm() bool {
	link := o.Target.Link
	if link == nil {
		return false
	}
	if slices.ContainsFunc(o.fields, func(f field) bool { return f.name() == "form" }) {
		return o.dataKeys == 1
	}
	label := words(link.Label)
	saysEdit := o.labelShowsForm() && label[0] != "add" && label[0] != "insert"
	isPencil := isEditIcon(words(link.Classes)...) && (len(label) == 0 || len(label) == 1 && mayNameEditForm(label[0]))
	isPlainUpdate := slices.Equal(label, []string{"update"}) && link.IsBesidePost()
	return o.dataKeys == 0 && (saysEdit || isPencil || isPlainUpdate)
}

// isEditButton reports whether a link says only "Edit", or is only a pencil.
func isEditButton(link page.Evidence) bool {
	label := words(link.Label)
	return slices.Equal(label, []string{"edit"}) || len(label) == 0 && isEditIcon(words(link.Classes)...)
}

// labelShowsAll reports whether the link says only "All", "Show all" or "All tickets".
func (o opening) labelShowsAll() bool {
	all := slices.DeleteFunc(words(o.Target.Link.Label), func(word string) bool { return isViewLabel(word) })
	_, hasUnknownVerb := o.unknownVerb()
	if len(all) == 0 || all[0] != "all" || hasUnknownVerb {
		return false
	}
	return len(all) == 1 && !o.namesRecord() || len(all) == 2 && text.Singular(all[1]) != all[1]
}

// addressShowsForm reports whether the address names a form, whatever the label's language.
func (o opening) addressShowsForm() bool {
	namesForm := func(s segment) bool { return isFormWord(s.words()...) && len(s.words()) <= 2 }
	byField := slices.ContainsFunc(o.fields, func(f field) bool {
		return (f.isVerb() || f.isMode()) && isFormWord(strings.ToLower(f.value)) || f.name() == "tab" && f.value == "edit"
	})
	tail := o.segments[max(len(o.segments)-2, 0):]
	return byField || o.dataKeys == 0 && slices.ContainsFunc(tail, namesForm)
}
