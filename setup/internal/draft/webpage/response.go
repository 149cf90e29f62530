package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/spec"
)

// response says how to read l, and names the fields it had to leave out. links
// may be nil.
func (l *list) response(links *recordLinks) (r *spec.Response, refused []string) {
	finder := l.fieldFinder()
	finder.fieldSet, finder.used = fieldSet{}, nil // a page may be one kind's list, and show another's record
	var headerCells []*node
	if l.table != nil {
		headerCells = finder.readTable()
	} else {
		finder.readParts()
	}
	key := finder.keyField()
	at := locationOf(*key)
	tables, records := l.withTwinTables()
	items := selectorFor(records, l.endings(at)...)
	container := commonAncestor(l.records)
	if l.isBranch {
		container, items = l.wholeTree()
	}
	key.Required = all(container.tree.root().find(items), func(n *node) bool { return len(at.find(n)) > 0 })
	if links != nil {
		links.addFields(finder)
	}

	if l.table != nil && container.is(atom.Tbody) {
		container = container.parent // an empty table has no tbody
	}
	check := container.selector()
	if len(tables) > 1 {
		check = selectorFor(tables, "")
	}
	if container.text() == "" { // a check needs something to show
		check += " img"
	}
	header := headerCheck(container, headerCells)
	if header != "" && len(tables) <= 1 {
		header = cmp.Or(l.table.addHeadings(finder.fields), header)
	}
	r = &spec.Response{
		Format:             spec.FormatHTML,
		RequiredHTMLFields: []spec.HTMLCheck{{Selector: check + header}},
		HTML:               &spec.HTML{Items: items, Fields: finder.fields},
	}
	if l.lines > 0 && container.own > 0 { // no selector reaches the text between the links
		r.HTML.Page = []spec.HTMLField{{Name: "text", Selector: container.fieldSelector()}}
	}
	return r, finder.refused
}

// keyField returns the field that a record is nothing without.
func (r *fieldFinder) keyField() *spec.HTMLField {
	isFilled := func(f spec.HTMLField) bool {
		return f.Attribute != "" || r.try(locationOf(f)).filled > 0
	}
	key := slices.IndexFunc(r.fields, func(f spec.HTMLField) bool {
		return isTitleField(f) && isFilled(f)
	})
	if key < 0 {
		key = slices.IndexFunc(r.fields, isFilled)
	}
	return &r.fields[max(key, 0)]
}

// endings returns the endings of a selector that could set l's records apart from
// their siblings, the plainest first. key is where each has its key field.
func (l *list) endings(key location) []string {
	first, noAds := l.records[0], l.withoutAds()
	var endings []string
	// An empty list often has one bare row that says so.
	own, _ := compound(l.records...)
	if key == (location{}) || strings.ContainsAny(own, ".[") || own == "article" {
		endings = append(endings, noAds)
	}
	narrowed := noAds + l.rowTest(key)
	if narrowed != noAds {
		endings = append(endings, narrowed)
	}
	if key.selector != "" && key.column == 0 {
		narrowed += ":has(" + key.selector + ")"
		endings = append(endings, narrowed)
	}
	if first.is(atom.Tr) {
		const severalCells, notFirst = ":has(> td + td)", ":not(:first-child)"
		endings = append(endings, narrowed+severalCells, narrowed+notFirst, narrowed+severalCells+notFirst)
	}
	if l.lines > 0 {
		const sortsOrClimbs = "[href^='?'], [href^='..']"
		endings = append(endings, narrowed+":not("+sortsOrClimbs+")", narrowed+":not("+sortsOrClimbs+", [href^='/'])")
	}
	if prefix := quoted(l.linkPrefix()); prefix != "" {
		endings = append(endings, noAds+":has(a[href^="+prefix+"])", noAds+"[href^="+prefix+"]")
	}
	if l.paired && len(l.records) > 1 && first.parent == l.records[1].parent {
		period := l.records[1].place - first.place
		endings = append(endings, fmt.Sprintf("%s:nth-child(%dn+%d)", narrowed, period, first.place))
	}
	return endings
}

// rowTest returns what tells a table's records from its header and from a row
// that spans it, unless the key field does.
func (l *list) rowTest(key location) string {
	switch t := l.table; {
	case t == nil:
		return ""
	case t.byRole:
		return ":not(:has([role=columnheader]))"
	case t.rowsPerRecord > 1 && t.hasSpans:
		return ":has(> td[rowspan])"
	case t.hasSpans: // a row may have just one cell of its own
		return ":has(> td:not([colspan]))"
	case l.titles != nil && !l.paired && key.column == 0:
		return ""
	case len(l.records[0].find("> td + td")) == 0: // its first cell is a th
		return ":has(> th + td)"
	}
	return ":has(> td + td)"
}

// withoutAds returns the ending that excludes advertisements among l's records, or "".
func (l *list) withoutAds() string {
	const maxAdMarks = 3
	var marks []string
	for _, parent := range parents(l.records) {
		for _, sibling := range parent.children {
			mark := sibling.adMark()
			isNew := mark != "" && !slices.Contains(marks, mark)
			if isNew && sibling.Data == l.records[0].Data && len(marks) < maxAdMarks {
				marks = append(marks, mark)
			}
		}
	}
	if marks == nil {
		return ""
	}
	return ":not(" + strings.Join(marks, ", ") + ")"
}

// linkPrefix returns how the links of all l's records start, short of any number.
func (l *list) linkPrefix() string {
	if l.titles == nil {
		return ""
	}
	prefix := l.titles[0].href()
	if end := strings.IndexAny(prefix, "0123456789;"); end >= 0 {
		prefix = prefix[:end]
	}
	for _, title := range l.titles {
		for !strings.HasPrefix(title.href(), prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix[:strings.LastIndexAny(prefix, "/?=")+1]
}
