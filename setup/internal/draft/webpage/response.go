package webpage

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/types/spec"
)

// response says how to read l, and names the fields it had to leave out.
func (l *list) response() (r *spec.Response, refused []string) {
	reader, container := newCardReader(l), commonAncestor(l.records)
	var headers []string
	if l.header != nil {
		if headers = reader.readTable(l.header); l.paired {
			reader.add(spec.HTMLField{Name: "details", Sibling: 1})
		}
	} else {
		reader.read()
	}
	if container.is(atom.Tbody) {
		container = container.parent // an empty table has no tbody
	}
	key := keyField(reader.fields)
	items := selectorFor(l.records, l.tails(*key)...)
	root := container.tree.root()
	key.Required = !slices.ContainsFunc(root.find(items), func(n *node) bool { return len(n.find(key.Selector)) == 0 })

	within := container.selector()
	if container.text() == "" { // a check needs something to show
		within += " img"
	}
	r = &spec.Response{Format: spec.FormatHTML, RequiredHTMLFields: []spec.HTMLCheck{{Selector: within}}, HTML: &spec.HTML{Items: items, Fields: reader.fields}}
	if l.lines > 0 && container.own > 0 { // no selector reaches the text between the links
		r.HTML.Page = []spec.HTMLField{{Name: "text", Selector: container.fieldSelector()}}
	}
	if headers = slices.DeleteFunc(headers, func(h string) bool { return len(container.find(h)) == 0 }); len(headers) > 0 {
		r.RequiredHTMLFields[0].Selector += ":has(" + strings.Join(headers[:min(len(headers), maxHeaderChecks)], " ~ ") + ")"
	}
	return r, reader.refused
}

// linkPrefix returns how the links of all l's records start, short of any number.
func (l *list) linkPrefix() string {
	if l.titles == nil {
		return ""
	}
	prefix := l.titles[0].href()
	if digit := strings.IndexAny(prefix, "0123456789"); digit >= 0 {
		prefix = prefix[:digit]
	}
	for _, title := range l.titles {
		for !strings.HasPrefix(title.href(), prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return prefix[:strings.LastIndexAny(prefix, "/?=")+1]
}

// maxHeaderChecks keeps the check of a wide table within a selector's limits.
const maxHeaderChecks = 8

// keyField returns the field that a record is nothing without.
func keyField(fields []spec.HTMLField) *spec.HTMLField {
	key := slices.IndexFunc(fields, func(f spec.HTMLField) bool { return roleOf([]string{f.Name}) == "title" || f.Name == "name" })
	return &fields[max(key, 0)]
}

// tails returns the endings that could set l's records apart from their
// siblings, the plainest first.
func (l *list) tails(key spec.HTMLField) []string {
	var ads []string
	for _, parent := range parents(l.records) {
		for _, sibling := range parent.children {
			if mark := sibling.adMark(); mark != "" && sibling.Data == l.records[0].Data && len(ads) < 3 && !slices.Contains(ads, mark) {
				ads = append(ads, mark)
			}
		}
	}
	base := ""
	if ads != nil {
		base = ":not(" + strings.Join(ads, ", ") + ")"
	}
	var tails []string
	// An empty list often has one bare row that says so.
	if own, _ := compound(l.records...); key.Selector == "" || strings.ContainsAny(own, ".[") || own == "article" {
		tails = append(tails, base)
	}
	plain := base
	if l.header != nil && l.header.isByRole() {
		base += ":not(:has([role=columnheader]))"
		tails = append(tails, base)
	} else if l.header != nil && (l.titles == nil || l.paired) {
		base += ":has(> td + td)"
		tails = append(tails, base)
	}
	if key.Selector != "" {
		base += ":has(" + key.Selector + ")"
		tails = append(tails, base)
	}
	if l.records[0].is(atom.Tr) {
		tails = append(tails, base+":has(> td + td)", base+":not(:first-child)", base+":has(> td + td):not(:first-child)")
	}
	if l.lines > 0 {
		tails = append(tails, base+":not([href^='?'], [href^='..'])", base+":not([href^='?'], [href^='..'], [href^='/'])")
	}
	if prefix := quoted(l.linkPrefix()); prefix != "" {
		tails = append(tails, plain+":has(a[href^="+prefix+"])", plain+"[href^="+prefix+"]")
	}
	if first := l.records[0]; l.paired && len(l.records) > 1 && first.parent == l.records[1].parent {
		period := l.records[1].place - first.place
		tails = append(tails, fmt.Sprintf("%s:nth-child(%dn+%d)", base, period, first.place))
	}
	return tails
}
