package tour

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/screen"
)

// A tab is a loaded application, whose calls go to its tour's evidence.
type tab struct {
	*net.Tab
	tour  *Tour
	from  *url.URL // where it was before the last press
	since int      // how many calls the tour had before the present view
}

func htmlHeader() http.Header { return http.Header{"Content-Type": {"text/html; charset=utf-8"}} }

func (p *tab) keepCalls() { p.tour.Found.Add(p.Calls) }

// do takes a step, and reports whether the page is still there.
func (p *tab) do(step screen.Step) bool {
	isThere := p.Do(step)
	if isThere {
		p.keepCalls()
	}
	return isThere
}

func (p *tab) press(c screen.Control) bool {
	p.from = p.URL
	return p.do(screen.Step{Press: c.ID, ByScript: c.Href == ""})
}

// A shownList is a list of an answer, whose records are on the screen.
type shownList struct {
	application.List
	titles []title // the fullest record's first
}

// A title is the control that names a record.
type title struct {
	screen.Control
	record int
}

// shownList returns the list that has the most records in view, or nil. One that the
// view has just asked for counts even if none of its records can be made out.
func (p *tab) shownList() *shownList {
	byLabel, byID := map[string]screen.Control{}, map[string]screen.Control{}
	for _, c := range p.Controls {
		if id := path.Base(c.Href); c.Row != 0 && !c.InMenu && c.Href != "" && c.Label != "" && byID[id].ID == 0 {
			byID[id] = c
		}
		known, isKnown := byLabel[c.Label]
		if (c.Kind == screen.Text || c.IsPressed()) && (!isKnown || known.InMenu && !c.InMenu) {
			byLabel[c.Label] = c
		}
	}
	isShown := func(name string) bool { return byLabel[name].ID != 0 }
	var best *shownList
	bestScore := 0
	for _, l := range slices.Backward(p.tour.Found.Lists) {
		shown := &shownList{List: l}
		names, score := l.Names(), 0
		for _, i := range l.FullestFirst() {
			t := title{record: i}
			if at := slices.IndexFunc(names[i], isShown); at >= 0 {
				t.Control = byLabel[names[i][at]]
			} else if l.Call >= p.since { // a record without a name of its own, such as a booking
				t.Control = byID[l.ID(i)]
			}
			if t.ID != 0 {
				shown.titles = append(shown.titles, t)
				score += scoreOf(t)
			}
		}
		if score == 0 && l.Call >= p.since && l.IsPaged() { // it may be drawn on a canvas
			score = min(len(l.Records), inContent+1) // one title in view may be there by chance
		}
		if score > bestScore {
			best, bestScore = shown, score
		}
	}
	return best
}

const inContent = 20

// scoreOf prefers the records of a view's own content to those that its menu lists.
func scoreOf(t title) int {
	if t.InMenu {
		return 1
	}
	return inContent
}

// wayTo returns the control that opens t's record. If its title is plain text, that
// may be a link beside it, such as its number.
func (p *tab) wayTo(shown *shownList, t title) screen.Control {
	names := shown.Names()[t.record]
	isOwnLink := func(c screen.Control) bool {
		isNamed := slices.Contains(names, c.Label) || strings.TrimPrefix(c.Label, "#") == shown.ID(t.record)
		return c.Kind == screen.Link && t.Row != 0 && c.Row == t.Row && isNamed && strings.HasPrefix(c.Href, address.Origin(p.URL))
	}
	if t.Kind == screen.Link {
		return t.Control
	}
	return *cmp.Or(p.First(isOwnLink), &t.Control)
}

// weightOf says how much a view looks like the place where its records are worked with.
func weightOf(p *tab, shown *shownList) int {
	const (
		perRecord, enoughRecords = 1, 10
		forNew, forSearch        = 6, 3
	)
	weight := perRecord * min(len(shown.titles), enoughRecords)
	if len(shown.titles) > 0 && shown.titles[0].InMenu {
		weight /= 2
	}
	if newButton(p.Controls) != nil {
		weight += forNew
	}
	if box := searchBox(p.Screen); box != nil && !box.InMenu {
		weight += forSearch
	}
	return weight
}
