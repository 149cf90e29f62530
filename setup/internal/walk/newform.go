package walk

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/form"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

// findNewForm looks behind the New links of the kind's pages, on the list's own
// page, and at the address of the Edit form.
func (w *Walk) findNewForm(ctx context.Context, k *kind) {
	pages := slices.Concat([]*webpage.Page{k.page}, w.site.Given)
	for _, l := range k.lists {
		pages = append(pages, l.page)
	}
	for _, record := range k.found.Records {
		pages = append(pages, record.Page)
	}
	hasOne := k.found.New != nil // of the list that it was studied by before
	if w.followNewLinks(ctx, k, pages, minNewFit) || hasOne {
		return
	}
	isOther := func(f *form.Form) bool {
		return !k.addsToList(f) || k.isEditDialog(f) || w.isOnOtherPages(k, f) && k.columnsIn(f) == 0
	}
	if k.takeNew(k.page, slices.DeleteFunc(changeForms(k.page), isOther)) {
		return
	}
	w.findNewByName(ctx, k)
	if k.found.New == nil {
		w.findNewWithoutID(ctx, k)
	}
}

// findNewFormsElsewhere looks on all other pages, such as a dashboard, for the kinds that have none yet.
func (w *Walk) findNewFormsElsewhere(ctx context.Context) {
	for _, k := range w.kinds {
		isUseful := k.studied != nil && !k.isMenu && k.finalWorth() >= minFurtherKindWorth
		if isUseful && k.found.New == nil && !k.editsByScript {
			w.followNewLinks(ctx, k, w.opened, minFarFit)
		}
	}
}

func (w *Walk) followNewLinks(ctx context.Context, k *kind, pages []*webpage.Page, minFit int) bool {
	links := slices.DeleteFunc(newLinks(k.list, pages, minFit), k.namesSample)
	sure := len(links)
	if k.found.Edit != nil { // which tells a wrong form from the right one
		links = append(links, slices.DeleteFunc(possibleNewLinks(k.list, pages, minFit), k.namesSample)...)
	}
	for i, link := range links {
		r := k.page.Route(link.URL)
		if name := missingPage(link, r); name != nil {
			name.Value = webpage.Unfindable
			if w.takeNewByName(ctx, k, r.On(link.URL)) {
				return true
			}
			continue
		}
		if k.isOfOtherType(link) {
			continue
		}
		p, choice := w.openNewPage(ctx, k, link)
		if p == nil {
			continue
		}
		forms := slices.DeleteFunc(k.ownForms(p), func(f *form.Form) bool { return i >= sure && !k.isCloseTwin(f) && !k.isSentToKind(f) })
		if k.takeNew(p, forms) {
			k.found.New.Choice = choice
			if i < sure && !saysSubmit(link, p.Route(link.URL)) {
				k.newLabel = link.Label
			}
			return true
		}
	}
	return false
}

// isOfOtherType reports whether a likelier New link has asked for
// another type of record, as ?type=host does beside ?type=template.
func (k *kind) isOfOtherType(link page.Evidence) bool {
	asked := link.URL.Query().Get("type")
	if asked != "" && k.newType == "" {
		k.newType = asked
	}
	return asked != "" && asked != k.newType
}

// namesSample reports whether a link has one of the sampled records in its address.
// Such a link adds something to that record, as "Add pet" does to an owner.
func (k *kind) namesSample(link page.Evidence) bool {
	to := k.page.Route(link.URL)
	return slices.ContainsFunc(k.found.Records, func(record webpage.Sample) bool {
		own := record.Route(record.URL()).FindLast(record.ID)
		isListsOwn := own != nil && k.route.Find(own.Key, record.ID) != nil
		return own != nil && !isListsOwn && to.Find(own.Key, record.ID) != nil
	})
}

// openNewPage returns the page that a New link leads to, past a step that may stand
// before its form, and what was chosen there. Either may be nil.
func (w *Walk) openNewPage(ctx context.Context, k *kind, link page.Evidence) (*webpage.Page, *webpage.Choice) {
	asked := k.page.Route(link.URL)
	if slices.Contains(w.draftStarters, lastPart(asked)) {
		return nil, nil
	}
	p := w.open(ctx, explore.Follow(link))
	if p == nil {
		return nil, nil
	}
	if isNewDraft(p.Route(p.URL()), asked) {
		w.draftStarters = append(w.draftStarters, lastPart(asked))
		w.tell("Opening “%s” seems to have started an empty draft, which you can delete.", shortLabel(link))
		return nil, nil
	}
	if further := k.formBeyond(p); further != nil {
		return w.open(ctx, explore.Lead{URL: further}), nil
	}
	if first, choice := choiceOn(p); choice != nil && !slices.ContainsFunc(k.ownForms(p), takesText) {
		return w.open(ctx, explore.Follow(first)), choice
	}
	if k.lacksForm(p) && k.found.Edit != nil && k.found.Edit.IsDrawn() {
		return w.withMoreFields(ctx, k, p), nil
	}
	return w.withFields(ctx, k, p), nil
}

// isNewDraft reports whether a New link has led on to the editor of a numbered record.
func isNewDraft(landed, asked route.Route) bool {
	hasNewNumber := slices.ContainsFunc(landed.Parts(), func(p route.Part) bool {
		return route.IsNumber(p.Value) && asked.FindLast(p.Value) == nil && (p.Key == "" || p.MayBeID())
	})
	said := wordsOf(landed)
	return hasNewNumber && (slices.Contains(said, "draft") || slices.Contains(said, "edit"))
}

// choiceOn returns the first of the links by which p asks where a record is to be
// made or of what sort, and what they offer. Each adds one part to the address of p.
func choiceOn(p *webpage.Page) (first page.Evidence, choice *webpage.Choice) {
	here := p.Route(p.URL())
	for _, link := range p.Links() {
		added := addedPart(here, p.Route(link.URL))
		if added == nil || link.Role == page.Menu || !mayOpen(p, link) {
			continue
		}
		if choice == nil {
			first = link
			choice = &webpage.Choice{Scope: webpage.Scope{Name: cmp.Or(added.Key, "type"), Key: added.Key, Value: added.Text()}}
		}
		if added.Key == choice.Key {
			choice.Offer(added.Text(), link.Label)
		}
	}
	return first, choice
}

// addedPart returns the one key or last segment that to has beyond from, or nil.
func addedPart(from, to route.Route) *route.Part {
	if from.Path() == to.Path() {
		added := to.Without(func(p route.Part) bool { return from.Find(p.Key, p.Text()) != nil }).Query
		if len(added) != 1 || len(to.Query) != len(from.Query)+1 || route.IsListSetting(added[0].Key) {
			return nil
		}
		return &added[0]
	}
	rest, goesOn := strings.CutPrefix(strings.TrimSuffix(to.Path(), "/"), strings.TrimSuffix(from.Path(), "/")+"/")
	if !goesOn || strings.Contains(rest, "/") || from.Path() == "/" { // every entry of a menu goes on from there
		return nil
	}
	return &to.Segments[len(strings.Split(strings.Trim(from.Path(), "/"), "/"))]
}

// isBlankTwin reports whether f is much like the Edit form, with none of a record's texts.
func (k *kind) isBlankTwin(f *form.Form) bool {
	edit := k.found.Edit.Form
	shared, lacksText := likeness(f, edit), false
	for _, field := range asked(edit) {
		ours := f.Field(field.Name)
		if ours != nil && !field.HasChoices() && !field.IsEmpty() {
			lacksText = ours.IsEmpty()
			break // later ones may have defaults
		}
	}
	isMoreThanAName := shared > 1 || max(len(asked(edit)), len(asked(f))) <= 2 // every kind has one
	lacksID := slices.ContainsFunc(edit.Fields, func(id *form.Field) bool {    // then its text is a suggestion, as "Camera-61" is
		ours := f.Field(id.Name)
		return id.Hidden && id.Text() == k.found.Edit.Record.ID && strings.HasSuffix(text.Fold(id.Name), "id") &&
			ours != nil && strings.Trim(ours.Text(), "0") == ""
	})
	return (lacksText || lacksID) && isMoreThanAName && 2*shared >= min(len(asked(f)), len(asked(edit)))
}

// isCloseTwin is [kind.isBlankTwin] for a form that nothing else shows to be of k.
// Those of other kinds have a name and a description too.
func (k *kind) isCloseTwin(f *form.Form) bool {
	edit := k.found.Edit.Form
	return k.isBlankTwin(f) && 4*likeness(f, edit) >= 3*min(len(asked(f)), len(asked(edit)))
}

// isSentToKind reports whether the address that f goes to says no more than /new-entry does.
func (k *kind) isSentToKind(f *form.Form) bool {
	one, _ := k.nouns()
	to := f.Target(f.MainButton()).URL
	isNew := func(word string) bool { return words.Of(word).Has(words.New) }
	goesElsewhere := to != nil && page.HasAttr(f.Node, "action") // the page's own address has said that already
	return goesElsewhere && slices.Equal(slices.DeleteFunc(wordsOf(k.page.Route(to)), isNew), singulars(one))
}

// findNewWithoutID tries the Edit form's address less its id, where many sites
// have their New form. It is for those whose New button only a script can press.
func (w *Walk) findNewWithoutID(ctx context.Context, k *kind) {
	edit := k.found.Edit
	if edit == nil {
		return
	}
	r := edit.Page.Route(edit.Page.URL())
	id := r.FindLast(edit.Record.ID)
	if id.Key == "" {
		return
	}
	u := r.Without(func(p route.Part) bool { return p.Key == id.Key }).On(edit.Page.URL())
	if p := w.open(ctx, explore.Lead{URL: u}); p != nil {
		k.takeNew(p, slices.DeleteFunc(k.ownForms(p), func(f *form.Form) bool { return !k.isBlankTwin(f) }))
	}
}

func (k *kind) takeNew(p *webpage.Page, forms []*form.Form) bool {
	f := mainForm(slices.DeleteFunc(forms, k.lacksName), func(f *form.Form) int {
		if k.found.Edit == nil {
			return when(takesText(f), len(asked(f))+filledFit*k.columnsIn(f))
		}
		shared := likeness(f, k.found.Edit.Form)
		isOfKind := shared > 0 || takesText(f) && len(forms) == 1 && (k.columnsIn(f) > 0 || k.isSentToKind(f))
		return when(isOfKind, len(asked(f))+filledFit*shared)
	})
	if f != nil {
		k.found.New = &webpage.FoundForm{Form: f, Page: p}
	}
	return f != nil
}

// addsToList reports whether a form on the list's own page makes a record of it.
func (k *kind) addsToList(f *form.Form) bool {
	actsOnRows := slices.ContainsFunc(f.Fields, func(field *form.Field) bool {
		isColumn := field.Type == "checkbox" && field.Multiple && k.page.InList(page.Evidence{Link: page.Link{Node: field.Node}})
		return isColumn || field.Type == "select" && form.IsIntent(field.Name)
	})
	if !takesText(f) || actsOnRows {
		return false
	}
	if edit := k.found.Edit; edit != nil {
		return k.isBlankTwin(f) || f.Adds() && likeness(f, edit.Form) > 0
	}
	goesToList := f.Target(f.MainButton()).URL.Path == k.page.URL().Path
	isInView := !asked(f)[0].Unseen
	return f.Adds() && (isInView || goesToList || k.columnsIn(f) > 0)
}

// isOnOtherPages reports whether f is in the site's frame, where it may add anything.
func (w *Walk) isOnOtherPages(k *kind, f *form.Form) bool {
	return k.found.Edit == nil && slices.ContainsFunc(w.opened, func(p *webpage.Page) bool {
		isCopy := func(other *form.Form) bool { return likeness(f, other) == len(asked(f)) }
		return p.Signature() != k.page.Signature() && slices.ContainsFunc(p.Forms(), isCopy)
	})
}

// columnsIn returns how many fields of f the list has a column for.
func (k *kind) columnsIn(f *form.Form) int {
	columns, count := string(words.Of(k.listing.Columns)), 0
	for _, field := range asked(f) {
		label := words.Of(field.Label)
		count += when(!label.IsEmpty() && strings.Contains(columns, string(label)), 1)
	}
	return count
}

// formBeyond returns the address of the New form, if p has only a step before it:
// a form that goes by GET to where the Edit form goes by POST. That address is
// opened bare, and the step is never sent.
func (k *kind) formBeyond(p *webpage.Page) *url.URL {
	if p == nil || k.found.Edit == nil {
		return nil
	}
	saves := k.found.Edit.Target(k.found.Edit.MainButton())
	for _, f := range p.Forms() {
		step := f.Target(f.MainButton())
		leadsThere := step.URL != nil && address.Bare(step.URL) == address.Bare(saves.URL)
		isStep := step.Method == http.MethodGet && saves.Method == http.MethodPost && f.Purpose() == form.Change
		if leadsThere && isStep && saves.URL.RawQuery == "" && likeness(f, k.found.Edit.Form) == 0 {
			return saves.URL
		}
	}
	return nil
}
