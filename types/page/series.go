package page

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/text"
)

// A series is the links that stand in the same place of their rows and have
// addresses of one build, such as the titles of a list or its Delete column.
type series struct {
	first, second *url.URL // two different addresses
	addresses     set
	byWording     map[string]set    // the addresses that each wording leads to
	byRecord      map[listed]set    // the addresses that name each record
	rowKeys       map[string]string // by wording, once asked for
	rows          map[*row]bool
	neighbours    int // the links in that place, whatever their addresses
}

type set map[string]bool

// listed is a record within one list. Two lists may each have a record 7.
type listed struct {
	list   *html.Node
	record string
}

func (l *placedLink) listed() listed {
	if l.row == nil {
		return listed{l.block.node, l.record}
	}
	return listed{l.row.list, l.record}
}

func groupIntoSeries(links []*placedLink) {
	type key struct {
		place int
		build string
	}
	neighbours := map[int]int{}
	for _, l := range links {
		neighbours[l.place]++
	}
	all := map[key]*series{}
	for _, l := range links {
		k := key{l.place, buildOf(l.URL)}
		if all[k] == nil {
			all[k] = &series{
				first: l.URL, neighbours: neighbours[l.place], rowKeys: map[string]string{},
				addresses: set{}, byWording: map[string]set{}, byRecord: map[listed]set{}, rows: map[*row]bool{},
			}
		}
		all[k].add(l)
	}
}

func (s *series) add(l *placedLink) {
	l.series, l.wording, l.record = s, l.ownWording(), recordOf(l.URL)
	target := l.URL.RequestURI()
	if s.second == nil && target != s.first.RequestURI() {
		s.second = l.URL
	}
	s.addresses[target] = true
	s.rows[l.row] = true
	addTo(s.byWording, l.wording, target)
	if l.record != "" {
		addTo(s.byRecord, l.listed(), target)
	}
}

func addTo[K comparable](sets map[K]set, key K, member string) {
	if sets[key] == nil {
		sets[key] = set{}
	}
	sets[key][member] = true
}

// otherThan returns another address of the series, or nil.
func (s *series) otherThan(u *url.URL) *url.URL {
	if u.RequestURI() == s.first.RequestURI() {
		return s.second
	}
	return s.first
}

// carried returns the keys that a row's button shares with the page's address or the
// row's own link, and the one that names its row.
func (l *placedLink) carried(page *url.URL) []string {
	if l.Role != Button || l.row == nil || len(l.series.rows) < 2 || l.URL.RawQuery == "" {
		return nil
	}
	var keys []string
	pages, rows := page.Query(), cmp.Or(l.row.opens, page).Query()
	for key, values := range l.URL.Query() {
		if slices.Equal(values, pages[key]) || slices.Equal(values, rows[key]) || key == l.series.rowKey(l.wording) {
			keys = append(keys, key)
		}
	}
	return keys
}

// rowKey returns the one key in which all the links with a wording differ, or "".
// Whatever it is called, it says which row is meant.
func (s *series) rowKey(wording string) string {
	key, known := s.rowKeys[wording]
	if known || len(s.byWording[wording]) < minVariedRows {
		return key
	}
	values := map[string]set{}
	for target := range s.byWording[wording] {
		_, rawQuery, _ := strings.Cut(target, "?")
		query, _ := url.ParseQuery(rawQuery) // what can be read of it is enough
		for name := range query {
			addTo(values, name, query.Get(name))
		}
	}
	maps.DeleteFunc(values, func(_ string, seen set) bool { return len(seen) == 1 })
	for name, seen := range values {
		if len(values) == 1 && len(seen) == len(s.byWording[wording]) {
			key = name
		}
	}
	s.rowKeys[wording] = key
	return key
}

// ownWording returns l's text without what it repeats of its row, so that "Close
// task 1" and "Close task 2" are one wording.
func (l *placedLink) ownWording() string {
	switch {
	case !hasLetterOrDigit(l.Text):
		return l.picture()
	case l.row == nil || l.leadsRow || l.inHeading || !strings.ContainsFunc(l.Text, unicode.IsLetter):
		return l.Text
	}
	own := strings.Replace(l.Text, l.row.title, "", 1)
	isRowsName := own == l.Text && (!l.besideName || len(l.Text) >= l.row.longest)
	if isRowsName { // titles may differ only in a number
		return l.Text
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, own)
}

// picture returns the address of the image that l shows, or "". An icon is the same
// in every row, and a thumbnail is not.
func (l *placedLink) picture() string {
	for n := range l.Node.ChildNodes() {
		if Is(n, atom.Img) {
			return Attr(n, "src")
		}
	}
	return ""
}

func hasLetterOrDigit(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// A part is one segment of a path, or one value of a query with its key.
type part struct{ key, value string }

func partsOf(u *url.URL) []part {
	var parts []part
	for segment := range strings.SplitSeq(strings.Trim(u.Path, "/"), "/") {
		parts = append(parts, part{value: segment})
	}
	if address.HasBareName(u) {
		return append(parts, part{"?", u.RawQuery})
	}
	query := u.Query()
	for _, key := range slices.Sorted(maps.Keys(query)) {
		parts = append(parts, part{key, query.Get(key)})
	}
	return parts
}

// buildOf returns u's host, the depth of its path and the keys of its query.
func buildOf(u *url.URL) string {
	var b strings.Builder
	b.WriteString(u.Host)
	for _, p := range partsOf(u) {
		b.WriteString("/" + p.key)
	}
	return b.String()
}

// shapeOf returns u without its ids, and without its part at the index free.
func shapeOf(u *url.URL, free int) string {
	var b strings.Builder
	b.WriteString(u.Host)
	for i, p := range partsOf(u) {
		switch {
		case address.IsID(p.value):
			p.value = "\x00id"
		case i == free:
			p.value = "\x00name"
		}
		b.WriteString("/" + p.key + "=" + p.value)
	}
	return b.String()
}

// onlyDifference returns the index of the one part, other than ids, in which two
// addresses of a series differ, or -1. It is never the first segment, which
// would match every page of the site.
func onlyDifference(a, b *url.URL) int {
	if b == nil {
		return -1
	}
	found, others := -1, partsOf(b)
	for i, p := range partsOf(a) {
		if p == others[i] || address.IsID(p.value) {
			continue
		}
		if found >= 0 || i == 0 {
			return -1
		}
		found = i
	}
	return found
}

// maxVerbWords is the most words of a segment that says what to do with an id.
const maxVerbWords = 2

// recordOf returns the ids by which u names one record, or "". What goes on for
// more than a verb after them names something else, as does a slug after a date.
func recordOf(u *url.URL) string {
	var ids []string
	wordsAfter := 0
	for _, p := range partsOf(u) {
		if address.IsID(p.value) {
			ids, wordsAfter = append(ids, p.value), 0
		} else if p.key == "" {
			wordsAfter += len(text.Words(p.value))
		}
	}
	if wordsAfter > maxVerbWords || address.HasDate(u.Path) {
		return ""
	}
	return strings.Join(ids, "/")
}
