package tour

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/words"
)

// studyLists studies the lists that look most used. A form that has been filled in
// ends its page, so each list is loaded twice.
func (t *Tour) studyLists(ctx context.Context) {
	slices.SortStableFunc(t.lists, func(a, b list) int { return cmp.Compare(b.weight, a.weight) })
	for _, l := range t.lists {
		shown := application.Shown{List: l.records, View: l.path(), Label: l.label, Page: l.drawn.HTML()}
		t.Found.Shown = append(t.Found.Shown, shown)
	}
	for _, l := range t.lists[:min(len(t.lists), maxLists)] {
		hasMore := false
		if t.goesOn(ctx) {
			t.Tell("Studying the list at " + l.key)
			// A list that does not load again keeps what its first call showed.
			_ = t.open(ctx, l.view, func(p *tab) {
				hasMore = filtersOf(p.Screen) != nil || cmp.Or(newButton(p.Controls), quickBox(p.Controls)) != nil && !t.SkipsForms
				_ = p.search() && p.turnPage() && t.goesOn(ctx) && p.openRecord()
			})
		}
		if hasMore && t.goesOn(ctx) {
			_ = t.open(ctx, l.view, func(p *tab) {
				_ = p.shownList() != nil && p.filter() && !t.SkipsForms && p.rehearseNew(l.records)
			})
		}
	}
}

// The methods below each report whether the page is still there.

var (
	nextLabels = words.NewList(`next next_page go_to_next_page load_more show_more more_results older
		weiter nächste nächste_seite suivant page_suivante siguiente 다음 次へ 下一页`)
	nextHints = words.NewList(`next_page page_next pagination_next paginate_next btn_next`)
)

func turnsPage(c screen.Control) bool {
	isArrow := slices.Contains([]string{"›", "»", ">", "→"}, c.Label)
	says := isArrow || words.Of(c.Label).Is(nextLabels) || words.Of(c.Name, c.Hints).Has(nextHints)
	return c.IsPressed() && !c.Disabled && says
}

func (p *tab) turnPage() bool {
	isSecondPage := func(c screen.Control) bool {
		return c.IsPressed() && c.Label == "2" && strings.Contains(strings.ToLower(c.Hints), "pag")
	}
	next := cmp.Or(p.First(turnsPage), p.First(isSecondPage))
	return next == nil || !judge(*next, page.Pager).Allowed || p.press(*next)
}

const maxFilters = 4

var (
	preferenceWords = words.NewList(`lang language* locale theme timezone`)
	notAFilter      = words.NewList(`action* bulk`, preferenceWords)
)

// filtersOf returns the lists to choose from that stand beside the records.
func filtersOf(s *screen.Screen) []screen.Control {
	var filters []screen.Control
	for _, c := range s.Controls {
		standsAlone := c.Row == 0 && !c.InMenu && !c.Disabled
		if standsAlone && otherOption(c) != "" && !words.Of(c.Name, c.Label).Has(notAFilter) && len(filters) < maxFilters {
			filters = append(filters, c)
		}
	}
	return filters
}

// otherOption returns a value that c offers and does not have, or "".
func otherOption(c screen.Control) string {
	for _, option := range c.Options {
		if option.Value != "" && option.Value != c.Value && policy.ChangeWord(option.Label) == "" {
			return option.Value
		}
	}
	return ""
}

// filter chooses something else in each filter, and then what it had before.
func (p *tab) filter() bool {
	var step, undo screen.Step
	var entries []application.Entry
	for _, c := range filtersOf(p.Screen) {
		step.Typed = append(step.Typed, screen.Typing{Field: c.ID, Text: otherOption(c)})
		undo.Typed = append(undo.Typed, screen.Typing{Field: c.ID, Text: c.Value})
		entries = append(entries, application.Entry{Control: c, Text: otherOption(c)})
	}
	if entries == nil {
		return true
	}
	since := len(p.tour.Found.Calls)
	if !p.do(step) {
		return false
	}
	p.tour.Found.Entered(since, entries...)
	return p.do(undo)
}

// openRecord opens the fullest record in view, and then its form.
func (p *tab) openRecord() bool {
	shown := p.shownList()
	if shown == nil {
		return true
	}
	i := slices.IndexFunc(shown.titles, func(t title) bool { return !application.IsUnread(shown.Records[t.record]) })
	if i < 0 {
		return true
	}
	title, listed := shown.titles[i], p.Screen
	way := p.wayTo(shown, title)
	if !judge(way, page.Record).Allowed {
		return true
	}
	opened := &application.Record{List: shown.List, Index: title.record, Title: title.Label, FirstCall: len(p.tour.Found.Calls)}
	if !p.press(way) {
		return false
	}
	opened.EndCall = len(p.tour.Found.Calls)
	p.tour.Found.Opened = append(p.tour.Found.Opened, opened)
	return p.tour.SkipsForms || p.rehearseEdit(opened, listed, title.Row)
}

var viewLabels = words.NewList(`view show details show_details view_details open`)

// PressRow returns where a script goes to open the row with title, or nil. It presses
// the row's button for viewing, or else the title itself.
func PressRow(loaded *net.Tab, title string) *url.URL {
	p := &tab{Tab: loaded, tour: &Tour{}}
	named := p.First(func(c screen.Control) bool { return c.Row != 0 && !c.InMenu && strings.HasPrefix(c.Label, title) })
	if named == nil {
		return nil
	}
	views := func(c screen.Control) bool {
		return c.Row == named.Row && c.IsPressed() && words.Of(c.Label).Is(viewLabels)
	}
	way := *cmp.Or(p.First(views), named)
	isPressable := way.IsPressed() || way.Kind == screen.Text
	if !isPressable || !judge(way, page.Record).Allowed || !p.press(way) || p.URL.String() == p.from.String() {
		return nil
	}
	return p.URL
}
