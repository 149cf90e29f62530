package webpage

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// maxNamedParts bounds the fields that are named after classes.
const maxNamedParts = 12

// readParts chooses the fields of records that are not rows under a header. The
// first is the one that every record must have.
func (r *fieldFinder) readParts() {
	title := r.title(r.anchor())
	if title == nil {
		r.add(spec.HTMLField{Name: "text"})
		return
	}
	r.add(title.field("title"))
	if link := r.linkTo(title); link != nil {
		r.add(link.link("href"))
	}
	r.takeID()
	r.used = append(r.used, title)
	r.take("published_at", dateWorth)
	r.take("summary", markedSummaryWorth)
	r.takeNamed()
	r.take("price", priceWorth)
	r.take("summary", summaryWorth)
	r.takeRest()
}

// take adds the field called name, if a candidate not yet used is worth it in at
// least half of the records.
func (r *fieldFinder) take(name string, worth func(n *node, text string) float64) {
	c := r.best(func(c *candidate) float64 {
		sum := 0.0
		worthwhile := c.share(func(i int, n *node) bool {
			w := worth(n, c.texts[i])
			sum += w
			return w > 0
		})
		if worthwhile < 0.5 || r.repeats(c) {
			return 0
		}
		return sum
	})
	if c == nil || r.has(name) {
		return
	}
	f := c.field(name)
	if c.share(func(_ int, n *node) bool { return n.attr("datetime") == "" }) == 0 {
		f.Attribute = "datetime"
	}
	r.add(f)
	r.used = append(r.used, c)
}

// takeNamed adds a field for each innermost element whose class says what it is.
func (r *fieldFinder) takeNamed() {
	before := len(r.fields)
	for _, c := range slices.Backward(r.candidates) {
		name := r.nameOf(c)
		if name == "" || len(r.fields) >= maxNamedParts || r.has(name) || r.repeats(c) {
			continue
		}
		f := c.field(name)
		f.List = c.several && c.example.next() != nil && c.example.next().has(c.selector)
		r.add(f)
		r.used = append(r.used, c)
	}
	slices.Reverse(r.fields[before:]) // back to page order
}

// nameOf returns the name that c's class gives it, or "" if it is no field of its own.
func (r *fieldFinder) nameOf(c *candidate) string {
	i := slices.IndexFunc(c.example.classes, func(class class) bool { return class.selector == c.selector })
	isRare := 4*c.filled < len(c.texts)
	if i < 0 || isRare || c.example.is(atom.Button) || c.example.size == 0 {
		return ""
	}
	name := className(c.example.classes[i].words, r.records[0].words())
	isConstant := c.distinct == 1 && c.filled > 2 && roleOf([]string{name}) == "" && name != "status"
	mayBeSummary := c.example.plain() > shortText && !r.has("summary")
	if name == "summary" || name == "published_at" || isConstant || mayBeSummary {
		return ""
	}
	return name
}

// What a part is worth as a field, by what shows it to be one.
const (
	byTagWorth   = 3
	byClassWorth = 2
	byTextWorth  = 1
)

func dateWorth(n *node, text string) float64 {
	const maxDate = 40
	lengthCost := float64(n.size) / 100 // the shortest part that holds the date is the date
	switch {
	case n.is(atom.Time) || n.attr("datetime") != "":
		return byTagWorth
	case n.size > maxDate || text == "" || isQualifier(n.words()...):
		return 0
	case n.role() == "published_at" && hasDigit(text):
		return byClassWorth - lengthCost
	case mentionsDate(text):
		return byTextWorth - lengthCost
	}
	return 0
}

func markedSummaryWorth(n *node, text string) float64 {
	if n.role() == "summary" && text != "" {
		return byTagWorth
	}
	return 0
}

func summaryWorth(n *node, text string) float64 {
	const minLoose, minParagraph, fullLength = 30, 10, 300
	if n.role() == "summary" && text != "" {
		return byTagWorth
	}
	if max(n.plain(), n.own) >= minLoose || n.is(atom.P, atom.Dd) && n.own >= minParagraph {
		return byTextWorth + float64(min(n.size, fullLength))/fullLength
	}
	return 0
}

func priceWorth(_ *node, text string) float64 {
	const maxPrice = 20
	if len(text) < maxPrice && pricePattern().MatchString(text) {
		return byTextWorth
	}
	return 0
}

// takeID adds an attribute such as data-post-id, if it differs in each record.
func (r *fieldFinder) takeID() {
	for _, a := range r.records[0].Attr {
		words := text.Words(a.Key)
		if !strings.HasPrefix(a.Key, "data-") || !route.IsIDKey(words[len(words)-1]) {
			continue
		}
		values := map[string]bool{}
		for _, n := range r.records {
			values[n.attr(a.Key)] = true
		}
		if !values[""] && len(values) == len(r.records) {
			r.add(spec.HTMLField{Name: "id", Attribute: a.Key})
			return
		}
	}
}

// takeRest adds the record's whole text when the fields miss much of it, as
// they do where the markup names nothing.
func (r *fieldFinder) takeRest() {
	for sibling, name := range []string{"text", "details"} {
		whole := r.tried[location{sibling: sibling}]
		if whole != nil && whole.share(func(i int, n *node) bool { return r.missesMuch(i, n) }) > 0.5 {
			r.add(whole.field(name))
		}
	}
}

// missesMuch reports whether the fields leave out much of n, a part of the ith record.
func (r *fieldFinder) missesMuch(i int, n *node) bool {
	const oneWord = 4
	size := width(n.text())
	missed := size
	for _, used := range r.used {
		if m := used.matches[i]; m != nil && n.holds(m) {
			missed -= width(used.texts[i])
		}
	}
	return missed >= oneWord && (3*missed > size || len(r.used) == 1)
}
