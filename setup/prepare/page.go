package prepare

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/css"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

const (
	maxLinks     = 20     // shapes shown for one page
	maxLeads     = 200    // addresses kept of one page
	maxButtons   = 10_000 // remembered in one session
	maxReadBytes = 1500   // of one operation shown as YAML
)

func (s *session) learnPage(doc *document, answer *extract.Answer, resp *net.Response) {
	doc.Kind = kindPage
	parsed, err := answer.Page()
	if err != nil {
		doc.flaw = err.Error()
		return
	}
	s.draftShapes(doc, resp)
	root := parsed.Root
	found := readProse(pageLines(root))
	o := newOutline(root, doc.records(root), found.mentions)
	doc.isRecord = doc.isRecord || doc.role != asDocs && o.isAboutOneRecord()
	s.learnProse(doc, found)
	// Signed in, even a page's own headings greet the person by name.
	if !doc.isRecord && !doc.SignedIn {
		title, _ := answer.Value(nil, "css:title")
		doc.Title, doc.Headings = label(title), o.headings()
	}
	if doc.role == asPage && o.documented[root] && isDocsAddress(doc.url) {
		doc.role = asDocs
	}
	if doc.role != asDocs {
		doc.Reads, doc.Embedded = doc.reads(), embeddedShapes(answer)
	}
	s.addLeads(doc, answer)
	s.addLinks(doc, o.anchors(answer))
	s.addScripts(doc, answer, root)
}

// records returns the elements of the list that the drafter found.
func (doc *document) records(root *html.Node) []*html.Node {
	if doc.draft == nil {
		return nil
	}
	for _, op := range doc.draft.Spec.Operations {
		if op.Format() == spec.FormatHTML && op.Response.HTML != nil {
			if items, err := css.Compile(op.Response.HTML.Items); err == nil {
				return items.All(root)
			}
		}
	}
	return nil
}

// reads returns the drafted reads of pages, for the agent to copy selectors from.
func (doc *document) reads() []string {
	if doc.draft == nil {
		return nil
	}
	var reads []string
	for _, op := range doc.draft.Spec.Operations {
		if op.Model = ""; op.Format() == spec.FormatHTML && len(op.YAML()) <= maxReadBytes {
			reads = append(reads, string(op.YAML()))
		}
	}
	return first(reads, 2)
}

// addLeads notes where the page says that more is to be found.
func (s *session) addLeads(doc *document, answer *extract.Answer) {
	for _, pointer := range first(webpage.Descriptions([]*extract.Answer{answer}), 3) {
		s.lead(doc, linkTo(explore.Lead{URL: pointer.URL}, route.Sampled, asDescription))
	}
	summary := webpage.Summarize(answer)
	for _, u := range first(summary.GraphQL, 2) {
		s.lead(doc, linkTo(explore.Lead{URL: u}, route.Declared, asSchema))
	}
	for _, frame := range explore.FramesOf(summary) {
		if l := s.lead(doc, linkTo(frame, route.Linked, asPage)); l != nil {
			doc.frames = append(doc.frames, l)
		}
	}
}

// noteButtons remembers the links that act, in case the agent writes out their
// addresses. A button may share its address with its record's title.
func (s *session) noteButtons(anchors []anchor) {
	for _, a := range anchors {
		if acts(a.link) && len(s.buttons) < maxButtons {
			s.buttons[a.url.String()] = a.link
		}
	}
	for _, a := range anchors {
		if a.link.Role == page.Record && !acts(a.link) {
			delete(s.buttons, a.url.String())
		}
	}
}

// addLinks groups the page's links by their shapes, documentation first.
func (s *session) addLinks(doc *document, anchors []anchor) {
	byShape := map[string]*link{}
	for _, l := range doc.leads {
		byShape[l.Address] = l
	}
	s.noteButtons(anchors)
	for _, docs := range []bool{true, false} {
		for _, a := range anchors {
			if a.docs != docs || a.url.Host == doc.url.Host && a.url.RequestURI() == doc.url.RequestURI() {
				continue
			}
			l := linkTo(explore.Follow(a.link), a.doubt, asPage)
			if docs {
				l = linkTo(explore.Follow(a.link), a.doubt, asDocs)
			}
			if known := byShape[l.Address]; known != nil {
				known.Count++
			} else if len(doc.leads) < maxLeads {
				byShape[l.Address] = s.lead(doc, l)
			}
		}
	}
	for _, l := range first(slices.DeleteFunc(slices.Clone(doc.leads), func(l *link) bool { return l.role == asSchema }), maxLinks) {
		short := l.Link
		if rest, ok := strings.CutPrefix(l.Address, s.origin()+"/"); ok {
			short.Address = "/" + rest
		}
		doc.Links = append(doc.Links, short)
	}
}

func (s *session) addScripts(doc *document, answer *extract.Answer, root *html.Node) {
	for n := range root.Descendants() {
		switch {
		case !is(n, atom.Script) || strings.Contains(attr(n, "type"), "json"):
		case attr(n, "src") != "":
			if u := answer.Resolve(attr(n, "src")); u != nil && len(doc.leads) < 2*maxLeads {
				s.lead(doc, linkTo(explore.Lead{URL: u}, route.Sampled, asScript))
			}
		case n.FirstChild != nil:
			doc.inline = first(append(doc.inline, scriptMentions(n.FirstChild.Data)...), maxMentions)
		}
	}
}
