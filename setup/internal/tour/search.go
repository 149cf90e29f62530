package tour

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft/application"
	"github.com/itda-go/itda/types/har"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/screen"
	"github.com/itda-go/itda/types/words"
)

var (
	filterWords = words.NewList(`filter* query`, words.Search)
	searchIcons = words.NewList(`search magnify magnifier magnifying`)
	titleWords  = words.NewList(`title name subject keyword*`)
	// 查询 is the usual button of a Chinese list's search, and 조회 of a Korean one's.
	searchLabels = words.NewList(`query filter 查询 查詢 조회`, words.Search)
)

func isTextBox(c screen.Control) bool {
	return c.Kind == screen.Field && !c.Disabled && c.Type != "number" && c.Type != "spinbutton" && !takesDate(c)
}

// searchBox prefers the list's own search to the one in the menu. It returns nil if there is none.
func searchBox(s *screen.Screen) *screen.Control {
	searches := func(c screen.Control) bool {
		says := c.Type == "search" || c.Type == "searchbox" || words.Of(c.Name, c.Label, c.Hints).Has(filterWords)
		return isTextBox(c) && says
	}
	isOwn := func(c screen.Control) bool { return searches(c) && !c.InMenu && !words.Of(c.Hints).Has(pagerWords) }
	isPlain := func(c screen.Control) bool { return isOwn(c) && !isPicker(c) }
	isBesideButton := func(c screen.Control) bool {
		return isTextBox(c) && !isPicker(c) && !c.InMenu && searchButton(s, c) != nil
	}
	isForTitle := func(c screen.Control) bool { return isBesideButton(c) && words.Of(c.Name, c.Label).Has(titleWords) }
	return cmp.Or(s.First(isForTitle), s.First(isPlain), s.First(isBesideButton), s.First(isOwn), s.First(searches))
}

var pagerWords = words.NewList(`pagination pager paginator`)

// searchButton returns the button that follows box in its form and says only Search, or nil.
func searchButton(s *screen.Screen, box screen.Control) *screen.Control {
	const farthest = 30 // controls, so that one of another part of the page is not taken
	after := s.Controls[s.Index(box):]
	return first(after[:min(len(after), farthest)], func(c screen.Control) bool {
		isBeside := c.Form == box.Form && (c.Form != 0 || !c.InMenu && !box.InMenu)
		return c.Kind == screen.Button && isBeside && words.Of(c.Label).Is(searchLabels) && judge(c, page.Filter).Allowed
	})
}

// unfoldSearch presses the magnifier behind which a list may keep its search.
func (p *tab) unfoldSearch() bool {
	if box := searchBox(p.Screen); box != nil && !box.InMenu {
		return true
	}
	icon := p.First(func(c screen.Control) bool {
		return c.Kind == screen.Button && c.Row == 0 && (hasIcon(c, searchIcons) || words.Of(c.Label).Is(words.Search))
	})
	return icon == nil || !judge(*icon, page.Filter).Allowed || p.press(*icon)
}

// search looks for a word of a record's title, and empties the box again, since a
// site may remember it.
func (p *tab) search() bool {
	if !p.unfoldSearch() {
		return false
	}
	box, shown := searchBox(p.Screen), p.shownList()
	if box == nil || shown == nil {
		return true
	}
	word, since := wordOf(shown), len(p.tour.Found.Calls)
	if !p.searchFor(*box, word) {
		return false
	}
	p.tour.Found.Entered(since, application.Entry{Control: *box, Text: word})
	if p.Index(*box) < 0 {
		box = searchBox(p.Screen) // it has been drawn anew
	}
	return box == nil || p.searchFor(*box, "")
}

// askForAll searches for nothing, on a page that fills its table only after a search.
func (p *tab) askForAll() bool {
	hasButton := func(c screen.Control) bool { return isTextBox(c) && c.Value == "" && searchButton(p.Screen, c) != nil }
	box := p.First(hasButton)
	if box == nil || slices.ContainsFunc(p.Calls, application.AsksForList) || !awaitsSearch(p.Screen) {
		return true
	}
	return p.searchFor(*box, "")
}

func (p *tab) searchFor(box screen.Control, word string) bool {
	step := screen.Step{Typed: []screen.Typing{{Field: box.ID, Text: word}}, Enter: true}
	if button := searchButton(p.Screen, box); button != nil {
		step.Press, step.Enter = button.ID, false
	}
	return p.do(step)
}

// wordOf returns the longest word of the first title.
func wordOf(shown *shownList) string {
	const shortest = 4
	longest := ""
	if len(shown.titles) > 0 {
		for word := range strings.FieldsFuncSeq(shown.titles[0].Label, func(r rune) bool { return !unicode.IsLetter(r) }) {
			if len(word) > len(longest) && policy.ChangeWord(word) == "" {
				longest = word
			}
		}
	}
	if len(longest) < shortest {
		return "itda"
	}
	return longest
}

// Type looks for each of texts with the search box of a page that its server has
// drawn. It returns the calls that got markup for them, up to the first that is a GET.
func Type(loaded *net.Tab, texts []string) []har.Entry {
	p := &tab{Tab: loaded, tour: &Tour{}}
	var calls []har.Entry
	for _, text := range texts {
		box := searchBox(p.Screen)
		if box == nil || !p.searchFor(*box, text) {
			break
		}
		i := slices.IndexFunc(p.Calls, func(call har.Entry) bool {
			sent, _ := url.QueryUnescape(call.Request.URL + " " + string(call.Request.Body.Data))
			isAnswered := call.Response.Status == http.StatusOK && call.Response.Body.MediaType() == "text/html"
			return isAnswered && strings.Contains(sent, text)
		})
		if i < 0 {
			break
		}
		if calls = append(calls, p.Calls[i]); p.Calls[i].Request.Method == http.MethodGet {
			break
		}
	}
	if box := searchBox(p.Screen); box != nil && calls != nil { // the site may remember it
		p.searchFor(*box, "")
	}
	return calls
}
