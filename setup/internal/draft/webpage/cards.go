package webpage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A cardReader chooses the fields of records that are not rows under a header.
type cardReader struct {
	fieldSet
	records, titles []*node // a sample
	probes          []*probe
}

func newCardReader(l *list) *cardReader {
	r := &cardReader{records: sample(l.records), titles: sample(l.titles)}
	tried := map[string]bool{}
	try := func(root *node, sibling int) {
		for n := range root.visible(outlineLimit) {
			if n.size == 0 && !n.is(atom.A, atom.Time) {
				continue
			}
			for _, selector := range localSelectors(n, root) {
				if key := strconv.Itoa(sibling) + selector; !tried[key] && len(tried) < maxProbes {
					tried[key] = true
					if p := newProbe(r.records, selector, sibling); p.example != nil {
						r.probes = append(r.probes, p)
					}
				}
			}
		}
	}
	for _, i := range []int{len(r.records) / 2, 0, len(r.records) - 1} {
		if try(r.records[i], 0); l.paired && r.records[i].next() != nil {
			try(r.records[i].next(), 1)
		}
	}
	return r
}

// best returns the first probe with the highest worth above 0, or nil.
func (r *cardReader) best(worth func(*probe) float64) *probe {
	var best *probe
	most := 0.0
	for _, p := range r.probes {
		// A position breaks when a record gains a part, so it must be clearly better.
		if w := worth(p) * (1 - 0.04*float64(min(strings.Count(p.selector, ">"), 2))); w > most {
			best, most = p, w
		}
	}
	return best
}

// anchor returns the probe that finds the link or heading that names each record.
func (r *cardReader) anchor() *probe {
	if r.titles == nil {
		return nil
	}
	return r.best(func(p *probe) float64 { return p.share(func(i int, n *node) bool { return n == r.titles[i] }) })
}

// title returns the probe for the records' names: the anchor, or a heading
// within or beside it when the link wraps a whole card or says only "More".
func (r *cardReader) title(anchor *probe) *probe {
	marked := r.best(func(p *probe) float64 {
		isTitle := func(i int, n *node) bool {
			return p.texts[i] != "" && n != r.records[i] && (n.isHeading() || n.role() == "title") &&
				(anchor == nil || anchor.matches[i] == nil || anchor.matches[i] != n && anchor.matches[i].holds(n))
		}
		return p.share(isTitle) - 0.85
	})
	if marked != nil || anchor != nil && !anchor.example.wrapsParts() {
		return cmp.Or(marked, anchor)
	}
	// Nothing is marked: take the first part that says a few different words in each.
	return cmp.Or(r.best(func(p *probe) float64 {
		if 2*p.distinct <= len(p.texts) {
			return 0
		}
		return p.share(func(i int, n *node) bool {
			return 2*n.own > n.size && n.size > 5 && !n.hasDate && (anchor == nil || anchor.matches[i] != nil && anchor.matches[i].holds(n))
		}) - 0.85
	}), anchor)
}

// wrapsParts reports whether n holds more of a record than its title.
func (n *node) wrapsParts() bool {
	texts := n.outlined().texts
	return texts >= 3 || texts == 2 && len(n.children) == 2 && n.children[1].is(atom.P, atom.Div)
}

// role returns the usual field that n's classes call it, or "".
func (n *node) role() string {
	for _, h := range n.hooks {
		if role := roleOf(h.words); role != "" {
			return role
		}
	}
	return ""
}

// linkTo returns the probe for the link that goes with title.
func (r *cardReader) linkTo(title *probe) *probe {
	return r.best(func(p *probe) float64 {
		leads := p.share(func(_ int, n *node) bool { return p.sibling == 0 && n.is(atom.A) && n.href() != "" })
		near := p.share(func(i int, n *node) bool { t := title.matches[i]; return t != nil && (n.holds(t) || t.holds(n)) })
		targets := map[string]bool{}
		for _, n := range p.matches {
			if n != nil {
				targets[n.attr("href")] = true
			}
		}
		if leads < 0.5 || 2*len(targets) <= len(p.matches) {
			return 0
		}
		return leads + near
	})
}

// take adds the field called name, if a probe not yet used is worth it in at
// least half of the records.
func (r *cardReader) take(name string, worth func(n *node, text string) float64) {
	p := r.best(func(p *probe) float64 {
		sum := 0.0
		if p.share(func(i int, n *node) bool { w := worth(n, p.texts[i]); sum += w; return w > 0 }) < 0.5 || r.repeats(p) {
			return 0
		}
		return sum
	})
	if p == nil || r.has(name) {
		return
	}
	f := p.field(name)
	if p.share(func(_ int, n *node) bool { return n.attr("datetime") == "" }) == 0 {
		f.Attribute = "datetime"
	}
	r.add(f)
	r.used = append(r.used, p)
}

// takeNamed adds a field for each innermost element whose class says what it is.
func (r *cardReader) takeNamed() {
	for _, p := range slices.Backward(r.probes) {
		i := slices.IndexFunc(p.example.hooks, func(h hook) bool { return h.selector == p.selector })
		if i < 0 || 4*p.filled < len(p.texts) || p.example.is(atom.Button) || len(r.fields) >= maxCardFields {
			continue
		}
		name := className(p.example.hooks[i].words, r.records[0].words())
		constant := p.distinct == 1 && p.filled > 2 && roleOf([]string{name}) == "" && name != "status"
		if name == "" || name == "summary" || name == "published_at" || constant || p.example.plain() > shortText && !r.has("summary") || r.has(name) || r.repeats(p) {
			continue
		}
		f := p.field(name)
		f.List = p.several && p.example.next() != nil && p.example.next().has(p.selector)
		r.add(f)
		r.used = append(r.used, p)
	}
}

func dateWorth(n *node, text string) float64 {
	switch {
	case n.is(atom.Time) || n.attr("datetime") != "":
		return 3
	case n.size > 40 || text == "" || isQualifier(n.words()...):
		return 0
	case n.role() == "published_at" && strings.ContainsAny(text, "0123456789"):
		return 2 - float64(n.size)/100
	case mentionsDate(text):
		return 1 - float64(n.size)/100
	}
	return 0
}

func summaryWorth(n *node, text string) float64 {
	switch {
	case n.role() == "summary" && text != "":
		return 3
	case n.plain() >= 30 || n.own >= 30, n.is(atom.P, atom.Dd) && n.own >= 10:
		return 1 + float64(min(n.size, 300))/300
	}
	return 0
}

func priceWorth(_ *node, text string) float64 {
	if len(text) < 20 && pricePattern().MatchString(text) {
		return 1
	}
	return 0
}

// read chooses the fields. The first is the one that every record must have.
func (r *cardReader) read() {
	title := r.title(r.anchor())
	if title == nil {
		r.add(spec.HTMLField{Name: "text"})
		return
	}
	if f := title.field("title"); title.filled == 0 && title.example.pictured {
		r.add(spec.HTMLField{Name: f.Name, Selector: strings.TrimSpace(f.Selector + " img"), Attribute: "alt"})
	} else {
		r.add(f)
	}
	if link := r.linkTo(title); link != nil {
		r.add(link.link())
	}
	r.takeID()
	r.used = append(r.used, title)
	r.take("published_at", dateWorth)
	r.take("summary", func(n *node, text string) float64 { return max(summaryWorth(n, text)-2, 0) })
	named := len(r.fields)
	r.takeNamed()
	slices.Reverse(r.fields[named:]) // back to page order
	r.take("price", priceWorth)
	r.take("summary", summaryWorth)
	r.takeRest()
}

// takeID adds an attribute such as data-post-id, if it differs in each record.
func (r *cardReader) takeID() {
	for _, a := range r.records[0].Attr {
		values := map[string]bool{}
		for _, n := range r.records {
			values[n.attr(a.Key)] = true
		}
		if w := text.Words(a.Key); len(w) > 1 && w[0] == "data" && route.IsIDKey(w[len(w)-1]) && !values[""] && len(values) == len(r.records) {
			r.add(spec.HTMLField{Name: "id", Attribute: a.Key})
			return
		}
	}
}

// takeRest adds the record's whole text when the fields miss much of it, as
// they do where the markup names nothing.
func (r *cardReader) takeRest() {
	for sibling, name := range []string{"text", "details"} {
		whole := r.best(func(p *probe) float64 {
			if p.selector != "" || p.sibling != sibling {
				return 0
			}
			return p.share(func(i int, n *node) bool {
				size := width(p.texts[i])
				missed := size
				for _, used := range r.used {
					if m := used.matches[i]; m != nil && n.holds(m) {
						missed -= width(used.texts[i])
					}
				}
				return missed >= 4 && (3*missed > size || len(r.used) == 1)
			}) - 0.5
		})
		if whole != nil {
			r.add(whole.field(name))
		}
	}
}
