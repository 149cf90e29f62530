package walk

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/words"
)

// findEditForm looks on the records' own pages, behind the Edit links of the
// list's rows, and behind those of the records' pages.
func (w *Walk) findEditForm(ctx context.Context, k *kind) {
	if k.takeFormOnRecord(true) && k.editsWholeRecord() || w.findEditInRows(ctx, k) {
		return
	}
	for _, record := range k.found.Records {
		if w.findEditByLinks(ctx, k, record) {
			return
		}
	}
	if k.takeFormOnRecord(true) || k.takeFormOnRecord(false) || len(k.found.Records) == 0 { // a script may show it
		return
	}
	record := k.found.Records[0]
	if drawn := w.withFields(ctx, k, record.Page); drawn != record.Page {
		k.takeEdit(drawn, record.Record)
	}
}

const maxSmallForm = 3

// editsWholeRecord tells the Edit form from a record's small one for its date or state.
func (k *kind) editsWholeRecord() bool {
	edit := k.found.Edit
	return len(asked(edit.Form)) > maxSmallForm || edit.Has("textarea") || holdsTitle(edit.Form, edit.Record.Title)
}

// findEditByLinks prefers a form that holds the record's title to one that is only at a likely address.
func (w *Walk) findEditByLinks(ctx context.Context, k *kind, record webpage.Sample) bool {
	var likely *webpage.FoundForm
	for _, link := range editLinks(record, k.page) {
		if !w.followEdit(ctx, k, record, link) {
			continue
		}
		if holdsName(k.found.Edit.Form, record) {
			return true
		}
		isNamed := !route.IsNumber(record.ID) && !route.IsNumber(k.found.Edit.Record.ID) // only numbers are alike by chance
		if likely == nil && (isNamed || isAkin(record.Route(link.URL), record.Route(record.URL()), k.route)) {
			likely = k.found.Edit
		}
	}
	k.found.Edit = likely
	k.editsByScript = k.editsByScript && likely == nil
	return likely != nil
}

// holdsName reports whether f has the record's title in it, as its list or its own page gives that.
func holdsName(f *form.Form, record webpage.Sample) bool {
	name := string(words.Of(record.Name()))
	return holdsTitle(f, record.Title) || slices.ContainsFunc(asked(f), func(field *form.Field) bool {
		value := words.Of(field.Text())
		isName := !field.HasChoices() && strings.ContainsFunc(string(value), unicode.IsLetter)
		return isName && strings.Contains(name, string(value))
	})
}

// isAkin reports whether an Edit link names nothing but what the addresses of the
// record and its list do. A page may link to a record of another kind with the same id.
func isAkin(edit, record, list route.Route) bool {
	own := strings.Join(slices.Concat(wordsOf(record), wordsOf(list)), " ")
	goesOn := strings.HasPrefix(edit.Path(), strings.TrimSuffix(record.Path(), "/")+"/") && len(record.Query) == 0
	return goesOn || !slices.ContainsFunc(wordsOf(edit), func(word string) bool {
		for _, verb := range []string{"edit", "update", "modify"} { // as in tktedit
			word = strings.Replace(word, verb, "", 1)
		}
		return !strings.Contains(own, word) && !isRouteFiller(word) && !words.Of(word).Has(words.Edit)
	})
}

func (k *kind) takeFormOnRecord(mustBeInView bool) bool {
	for _, record := range k.found.Records {
		if f := k.formThatHolds(record, mustBeInView); f != nil {
			k.found.Edit, k.editsByScript = &webpage.FoundForm{Form: f, Page: record.Page, Record: record.Record}, false
			return true
		}
	}
	return false
}

func (w *Walk) findEditInRows(ctx context.Context, k *kind) bool {
	edits := k.listing.Edits
	samples := k.toSample(edits)
	if samples == nil {
		return false
	}
	link := samples[0]
	if !k.takeEdit(w.openEditPage(ctx, k, link.Evidence, link.Record), link.Record) {
		return false
	}
	if !k.hasSameIDs(edits) { // one id must do for reading and editing
		k.found.OpensByEdit, k.found.Records = true, w.sample(ctx, k, edits)
	}
	return true
}

// hasSameIDs reports whether most rows are edited by the id that opens them. Where
// a row's link opens its author, some ids are alike by chance.
func (k *kind) hasSameIDs(edits *webpage.RecordLinks) bool {
	opened := map[[2]string]bool{}
	for _, link := range k.listing.Records.Links {
		opened[[2]string{link.ID, link.Title}] = true
	}
	alike := 0
	for i, link := range edits.Links {
		isInStep := i < len(k.listing.Records.Links) && k.listing.Records.Links[i].ID == link.ID
		alike += when(isInStep || opened[[2]string{link.ID, link.Title}], 1)
	}
	return 2*alike > len(edits.Links)
}

// followEdit takes the form that a link on a record's page leads to. The link may
// know the record by a number, where its page goes by a name.
func (w *Walk) followEdit(ctx context.Context, k *kind, sample webpage.Sample, link page.Evidence) bool {
	record, to := sample.Record, sample.Route(link.URL)
	hasOwnID, longName := to.FindLast(record.ID) == nil, longNameIn(to, record.ID)
	if hasOwnID {
		record.ID = cmp.Or(longName, onlyNumber(to))
	}
	if !k.takeEdit(w.openEditPage(ctx, k, link, record), record) {
		return false
	}
	if hasOwnID && longName == "" && !holdsTitle(k.found.Edit.Form, record.Title) { // it edits something else
		k.found.Edit = nil
		return false
	}
	if hasOwnID {
		k.found.Edit.Link = &link
	}
	return true
}

// takeEdit takes the main form of p, which may be nil, for the Edit form of a record.
func (k *kind) takeEdit(p *webpage.Page, record webpage.Record) bool {
	if p == nil || p.Route(p.URL()).FindLast(record.ID) == nil {
		return false
	}
	f := mainForm(k.ownForms(p), func(f *form.Form) int {
		isFilled := slices.ContainsFunc(asked(f), func(field *form.Field) bool { return !field.IsEmpty() })
		addsPart := f.Adds() && !f.HasText() // such as a line of an order, with its choices preset
		return when(isFilled && !addsPart, len(asked(f))+when(f.HasText(), filledFit)+when(holdsTitle(f, record.Title), titleFit))
	})
	k.editsByScript = f == nil
	if f != nil {
		k.found.Edit = &webpage.FoundForm{Form: f, Page: p, Record: record}
	}
	return f != nil
}

// What makes a form the one that is looked for, besides one for each of its fields.
const (
	filledFit = 10
	titleFit  = 50
)

// formThatHolds returns the form on a record's own page that is filled in with it, or nil.
func (k *kind) formThatHolds(record webpage.Sample, mustBeInView bool) *form.Form {
	if record.Route(record.URL()).FindLast(record.ID) == nil {
		return nil
	}
	return mainForm(k.ownForms(record.Page), func(f *form.Form) int {
		holdsRecord := holdsTitle(f, record.Title) || k.differsByRecord(f)
		return when(holdsRecord && (isInView(f) || !mustBeInView) && len(asked(f)) > when(!isInView(f), 1), len(asked(f)))
	})
}

func holdsTitle(f *form.Form, title string) bool {
	return title != "" && slices.ContainsFunc(asked(f), func(field *form.Field) bool {
		return !field.HasChoices() && strings.TrimSpace(field.Text()) == title
	})
}

// differsByRecord reports whether another record's page has f with other text in it.
func (k *kind) differsByRecord(f *form.Form) bool {
	for _, record := range k.found.Records {
		for _, other := range record.Forms() {
			differs := func(field *form.Field) bool {
				return !field.HasChoices() && !slices.Equal(field.Values, other.Field(field.Name).Values)
			}
			if other != f && likeness(f, other) == len(asked(f)) && slices.ContainsFunc(asked(f), differs) {
				return true
			}
		}
	}
	return false
}

// mainForm returns the form that fits best, or nil if none fits at all.
func mainForm(forms []*form.Form, fit func(*form.Form) int) *form.Form {
	var main *form.Form
	most := 0
	for _, f := range forms {
		if worth := fit(f); worth > most {
			main, most = f, worth
		}
	}
	return main
}

// changeForms returns the forms of p that ask for something and save it.
func changeForms(p *webpage.Page) []*form.Form { return slices.DeleteFunc(savingForms(p), needsScript) }

// savingForms is [changeForms] with those that only a script can send.
func savingForms(p *webpage.Page) []*form.Form {
	return slices.DeleteFunc(slices.Clone(p.Forms()), func(f *form.Form) bool {
		button := f.MainButton()
		to := f.Target(button).URL
		saves := button == nil || button.Kind == form.Save || button.Kind == form.Preview
		isOwn := to != nil && address.SameOrigin(to, p.URL())
		return f.Purpose() != form.Change || !saves || !isOwn && to != nil || len(asked(f)) == 0
	})
}

// ownForms is [changeForms] without those of the site's frame, which the list's page has
// too. If p has none, it returns those in view that a script may send.
func (k *kind) ownForms(p *webpage.Page) []*form.Form {
	if plain := k.withoutFrame(changeForms(p)); len(plain) > 0 || !p.HasScripts() {
		return plain
	}
	return slices.DeleteFunc(k.withoutFrame(savingForms(p)), func(f *form.Form) bool { return !isInView(f) })
}

func isInView(f *form.Form) bool {
	seen := slices.DeleteFunc(asked(f), func(field *form.Field) bool { return field.Unseen })
	return 2*len(seen) > len(asked(f)) || len(seen) > maxSmallForm // the rest may be on other tabs
}

func (k *kind) withoutFrame(forms []*form.Form) []*form.Form {
	return slices.DeleteFunc(forms, func(f *form.Form) bool {
		return slices.ContainsFunc(k.page.Forms(), func(other *form.Form) bool {
			sameValues := func(a, b *form.Field) bool { return a.Name == b.Name && slices.Equal(a.Values, b.Values) }
			sameAction := page.Attr(f.Node, "action") == page.Attr(other.Node, "action")
			isPanel := len(asked(f)) > maxQuickFields                          // of settings, which goes back to the page that it is on
			isShownHere := page.IsHidden(other.Node) && !page.IsHidden(f.Node) // then this is its own page
			return (sameAction || isPanel) && !isShownHere && slices.EqualFunc(asked(f), asked(other), sameValues)
		})
	})
}

// maxQuickFields is the most that a list's quick form for a new record asks for.
const maxQuickFields = 12

// asked returns the fields of f that a person fills in.
func asked(f *form.Form) []*form.Field {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(field *form.Field) bool { return field.Hidden })
}

func takesText(f *form.Form) bool { return f.Has("text", "textarea", "email", "url", "number") }

// likeness returns how many of the fields that f asks for are in other too.
func likeness(f, other *form.Form) int {
	shared := 0
	for _, field := range asked(f) {
		shared += when(other.Field(field.Name) != nil, 1)
	}
	return shared
}
