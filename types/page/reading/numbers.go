package reading

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/hint"
	"github.com/itda-go/itda/types/text"
)

// A numberRow is a run of rising numbers with no words between them: 1 2 3 … 9.
type numberRow struct {
	links    []PageLink
	unlinked []int
	last     int
}

// numberRows returns the rows of page numbers in p.
func numberRows(p *page.Page) []numberRow {
	var rows []numberRow
	var row numberRow
	endRow := func() {
		if row.isPager(p) {
			rows = append(rows, row)
		}
		row = numberRow{}
	}
	for n := range page.Visible(p.Root) {
		if n.Type != html.TextNode || isFiller(n.Data) {
			continue
		}
		number := shownNumber(n.Data)
		if number <= row.last {
			endRow()
		}
		if number > 0 {
			row.add(p, n, number)
		}
	}
	endRow()
	return rows
}

// isFiller reports whether s may stand between page numbers.
func isFiller(s string) bool {
	isWord := strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	s = strings.TrimSpace(s)
	return !isWord || strings.EqualFold(s, "page") || strings.EqualFold(s, "(current)")
}

// shownNumber returns the number that s is, as in "7", "[7]" or "Page 7", or 0.
func shownNumber(s string) int {
	const maxLength = 12
	s = strings.TrimFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	s = strings.TrimPrefix(strings.TrimPrefix(s, "Page "), "page ")
	if s == "" || len(s) > maxLength || s[0] > '9' {
		return 0
	}
	number, _ := strconv.Atoi(s)
	return number
}

func (r *numberRow) add(p *page.Page, n *html.Node, number int) {
	r.last = number
	if a := linkAround(n); a != nil && isSmall(a) {
		if link, ok := pagerLink(p, a); ok {
			r.links = append(r.links, PageLink{link, number})
			return
		}
	}
	r.unlinked = append(r.unlinked, number)
}

func linkAround(leaf *html.Node) *html.Node {
	const levels = 3
	for n, level := leaf.Parent, 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		if n.DataAtom == atom.A {
			return n
		}
	}
	return nil
}

// isPager tells page numbers from a calendar's days, a list of years or a row of counts.
func (r *numberRow) isPager(p *page.Page) bool {
	const firstYear, lastYear = 1900, 2100
	if len(r.links) == 0 || len(r.unlinked) > 1 {
		return false
	}
	if first := r.links[0].Number; firstYear <= first && r.last <= lastYear {
		return false
	}
	numbers := r.numbers()
	for i := 1; i < len(numbers); i++ {
		if numbers[i] == numbers[i-1]+1 {
			return r.leadsToPages(p)
		}
	}
	// The present page's number may be in a box, beside a link to the only other.
	only := r.links[0]
	return len(numbers) == 1 && only.Number == 2 && only.URL != nil && pageNumber(only.URL) == 2 && stepBetween(p.URL, only.URL) > 0
}

func (r *numberRow) numbers() []int {
	numbers := slices.Clone(r.unlinked)
	for _, link := range r.links {
		numbers = append(numbers, link.Number)
	}
	slices.Sort(numbers)
	return numbers
}

// leadsToPages reports whether the row's last link is a script or an address with a number in it.
func (r *numberRow) leadsToPages(p *page.Page) bool {
	last := r.links[len(r.links)-1]
	if last.URL == nil || last.Number == 1 || isPresentPage(p, last.Link) {
		return true
	}
	return strings.ContainsFunc(last.URL.RequestURI(), unicode.IsDigit)
}

// next returns the link with the number after the present page's, or nil.
func (r *numberRow) next(p *page.Page) *html.Node {
	present := r.present(p)
	for _, link := range r.links {
		if present > 0 && link.Number == present+1 {
			return link.Node
		}
	}
	return nil
}

// ownScript returns the script that the present page's number runs, or "". On the last
// page, a pager's "next" may run the same.
func (r *numberRow) ownScript(p *page.Page) string {
	present, own := r.present(p), ""
	for _, link := range r.links {
		script := (&candidate{Link: link.Link}).target()
		if link.Number == present && link.URL == nil && strings.Contains(script, strconv.Itoa(present)) {
			own = script
		}
	}
	return own
}

// present returns the present page's number. It is 0 if the row does not show
// it, as in the small pagers beside each thread of a forum.
func (r *numberRow) present(p *page.Page) int {
	if len(r.unlinked) == 1 {
		return r.unlinked[0]
	}
	for _, link := range r.links {
		if isMarkedPresent(link.Node) || isMarkedPresent(link.Node.Parent) || isPresentPage(p, link.Link) {
			return link.Number
		}
	}
	for _, link := range r.links {
		if link.URL != nil && link.Number > 1 && stepBetween(p.URL, link.URL) > 0 {
			return link.Number - 1
		}
	}
	return 0
}

func isMarkedPresent(n *html.Node) bool {
	current := page.Attr(n, "aria-current")
	return current != "" && current != "false" || hint.IsNamed(n, "current", "active", "selected", "on", "cur")
}

// stepBetween returns how far the page number rises from one address to the
// other. It is 0 unless they are pages of the same list.
func stepBetween(from, to *url.URL) int {
	if listPath(from) != listPath(to) {
		return 0
	}
	was, is := pageNumber(from), pageNumber(to)
	if was == 0 && is > 0 {
		return is
	}
	return is - was
}

// offsetStep returns the size of a page if two paths end in offsets, as /all/15 and /all/30 do, or 0.
func offsetStep(from, to string) int {
	const smallestPage = 5
	was, _ := strconv.Atoi(path.Base(from))
	is, _ := strconv.Atoi(path.Base(to))
	if step := is - was; was > 0 && step >= smallestPage && was%step == 0 && path.Dir(from) == path.Dir(to) {
		return step
	}
	return 0
}

// differInNumbers reports whether two paths are alike but for numbers, as /news.html and /news_2.html are.
// From a path such as /issues/7, another number is another record.
func differInNumbers(a, b string) bool {
	if _, err := strconv.Atoi(path.Base(a)); err == nil {
		return false
	}
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return r
			}
			return -1
		}, pathEnding().ReplaceAllString(s, ""))
	}
	return letters(a) != "" && letters(a) == letters(b)
}

// listPath returns u's path without its page number.
func listPath(u *url.URL) string {
	list := pageInPath().ReplaceAllString(strings.ToLower(u.Path), "")
	return strings.TrimRight(pathEnding().ReplaceAllString(list, ""), "/")
}

// pageNumber returns the page number or the offset in u, or 0.
func pageNumber(u *url.URL) int {
	match := pageInQuery().FindStringSubmatch(strings.ToLower(u.RawQuery))
	if match == nil {
		match = pageInPath().FindStringSubmatch(strings.ToLower(u.Path))
	}
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

var (
	pageInQuery = text.Pattern(`(?:^|[&;])(?:[\w.:-]*(?:page(?:d|no|num|number|index|n_\d)?|offset|start)` +
		`|p|pg|pn|seite|pagina|skip|from|startat)=(\d+)`)
	pageInPath = text.Pattern(`[/_,-](?:page|p|seite|pagina|strona|index)[/_=-]?(\d+)(?:\.\w+|/)?$`)
	pathEnding = text.Pattern(`(?:/index)?\.\w{3,4}$`)
)
