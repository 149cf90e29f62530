package tour

import (
	"cmp"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/text"
	"github.com/itda-go/itda/types/words"
)

var (
	editLabels = words.NewList(`rename`, words.Edit)
	newIcons   = words.NewList(`plus`, words.New)
	plusIcon   = words.NewList(`plus`)
	editIcons  = words.NewList(`edit pencil pen`)
	// A button with one of these does something else as well, or instead.
	otherDeeds = words.NewList(`another continue cancel filter* column* view password send publish run`, words.Delete)
)

// maxLabelWords is the length of the longest label of a form's button, as in "Add a new task".
const maxLabelWords = 4

func says(c screen.Control, list words.List) bool {
	label := words.Of(c.Label)
	first, _, _ := strings.Cut(strings.TrimSpace(string(label)), " ")
	isShort := len(strings.Fields(c.Label)) <= maxLabelWords
	return c.IsPressed() && isShort && words.Of(first).Has(list) && !label.Has(otherDeeds)
}

func hasIcon(c screen.Control, list words.List) bool {
	return c.IsPressed() && words.Of(c.Label).IsEmpty() && words.Of(c.Name, c.Hints).Has(list)
}

func first(controls []screen.Control, isWanted func(screen.Control) bool) *screen.Control {
	return (&screen.Screen{Controls: controls}).First(isWanted)
}

// newButton returns the control that leads to the form for a new record, or nil.
func newButton(controls []screen.Control) *screen.Control {
	saysNew := func(c screen.Control) bool { return says(c, words.New) && !c.Disabled }
	isOwn := func(c screen.Control) bool { return saysNew(c) && !c.InMenu }
	isPlus := func(c screen.Control) bool {
		return c.Row == 0 && (hasIcon(c, newIcons) || c.IsPressed() && c.Label == "+")
	}
	leadsToNew := func(c screen.Control) bool { return c.Row == 0 && screen.IsForNew(c.Href) }
	return cmp.Or(first(controls, isOwn), first(controls, leadsToNew), first(controls, saysNew), first(controls, isPlus))
}

// quickBox returns the field above a list that says "Add a task…", or nil.
func quickBox(controls []screen.Control) *screen.Control {
	return first(controls, func(c screen.Control) bool {
		said := text.Words(c.Label)
		return isFormField(c) && c.Value == "" && c.Row == 0 && len(said) > 1 && words.Of(said[0]).Is(words.New)
	})
}

// added returns the controls of p that were not on an earlier screen.
func (p *tab) added(earlier *screen.Screen) []screen.Control {
	old := map[int]bool{}
	for _, c := range earlier.Controls {
		old[c.ID] = true
	}
	return p.Where(func(c screen.Control) bool { return !old[c.ID] })
}

func isFormField(c screen.Control) bool {
	searches := c.Type == "search" || words.Of(c.Label).Has(filterWords)
	return c.Kind == screen.Field && !c.Disabled && !isPicker(c) && !searches
}

func (p *tab) rehearseNew(of application.List) bool {
	listed := p.Screen
	button := newButton(p.Controls)
	if box := quickBox(p.Controls); box != nil && button == nil {
		return p.rehearse(&application.Form{List: of}, []screen.Control{*box})
	}
	// The first button may only unfold a menu.
	for range 2 {
		if button == nil || !judge(*button, page.Menu).Allowed {
			return true
		}
		if !p.press(*button) {
			return false
		}
		p.tour.Found.ForForms = append(p.tour.Found.ForForms, p.Calls...)
		if first(p.added(listed), isFormField) != nil {
			return p.rehearse(&application.Form{List: of}, p.added(listed))
		}
		button = newButton(p.added(listed))
	}
	return true
}

// rehearseEdit goes on from a record that has been opened from a row of listed.
func (p *tab) rehearseEdit(record *application.Record, listed *screen.Screen, row int) bool {
	holdsTitle := func(c screen.Control) bool { return isFormField(c) && c.Value == record.Title }
	if first(p.added(listed), holdsTitle) == nil {
		button := p.ofRecord(listed, row, edits)
		if more := p.ofRecord(listed, row, unfoldsActions); button == nil && more != nil {
			folded := p.Screen
			if !p.press(*more) {
				return false
			}
			button = first(p.added(folded), edits)
		}
		if button == nil || !mayShowForm(*button) {
			return true
		}
		if !p.press(*button) {
			return false
		}
	}
	record.EndCall = len(p.tour.Found.Calls)
	return p.rehearse(&application.Form{List: record.List, Record: record}, p.added(listed))
}

// ofRecord returns the first wanted control of the record that has been opened from a
// row of listed, or else of that row. It returns nil if there is none.
func (p *tab) ofRecord(listed *screen.Screen, row int, isWanted func(screen.Control) bool) *screen.Control {
	isInRow := func(c screen.Control) bool { return isWanted(c) && row != 0 && c.Row == row }
	return cmp.Or(first(p.added(listed), isWanted), p.First(isInRow))
}

func edits(c screen.Control) bool {
	return (says(c, editLabels) || hasIcon(c, editIcons)) && !c.Disabled
}

var (
	moreLabels = words.NewList(`more actions more_actions more_options`)
	moreIcons  = words.NewList(`has_menu ellipsis kebab dots more_vert more_horiz`)
)

// unfoldsActions reports whether c is the button behind which a record keeps its Edit.
func unfoldsActions(c screen.Control) bool {
	return c.Kind == screen.Button && !c.InMenu && !c.Disabled && (words.Of(c.Label).Is(moreLabels) || hasIcon(c, moreIcons))
}

// mayShowForm is [judge] for Edit or Rename. Such a button asks for a text before it acts.
func mayShowForm(c screen.Control) bool {
	c.Label = "Edit"
	return judge(c, page.Menu).Allowed
}
