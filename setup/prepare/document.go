package prepare

import (
	"cmp"
	"mime"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/draft/graphql"
	"github.com/itda-go/itda/setup/internal/draft/openapi"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/setup/internal/explore"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxShapeBytes  = 2000
	maxSampleBytes = 500
)

// The kinds of [Evidence].
const (
	kindPage        = "page"
	kindJSON        = "json"
	kindText        = "text"
	kindDescription = "description"
	kindGraphQL     = "graphql"
	kindScript      = "script"
	kindFile        = "file"
)

// A document is what a session keeps of an answer. Only its Evidence is shown.
type document struct {
	Evidence
	url      *url.URL
	role     role
	isRecord bool         // it shows one record, so its title and headings are values
	isEmpty  bool         // it holds nothing but an error
	draft    *draft.Draft // what the drafters made of it, or nil
	flaw     string       // why they made nothing
	leads    []*link      // where it points, best first
	frames   []*link      // those of its leads that it is only a shell for
	inline   []*mention   // the routes in its own scripts
}

// learn turns an answer into evidence.
func (s *session) learn(l *link, resp *net.Response, signedIn bool) *document {
	doubt := l.doubt
	if strings.TrimSuffix(resp.URL.Path, "/") != strings.TrimSuffix(l.lead.URL.Path, "/") { // the site chose where it ended
		doubt = max(doubt, route.Linked)
	}
	doc := &document{
		Evidence: Evidence{ID: s.newID(), Address: shown(resp.URL, doubt), SignedIn: signedIn},
		url:      resp.URL,
		role:     l.role,
	}
	origin, p, query := splitAddress(doc.Address)
	if doc.isRecord = isOpen(p) || query != ""; l.role == asDocs {
		doc.isRecord = isOpen(shown(resp.URL, route.Sampled))
	}
	s.docs, s.servers = append(s.docs, doc), appendNew(s.servers, origin)

	answer := extract.New(resp.URL, resp.Header, resp.Body)
	data, isJSON := answer.JSON(nil)
	disposition, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Disposition"))
	switch media := answer.MediaType(); {
	case l.role == asSchema:
		s.learnSchema(doc, resp.Body)
		return doc
	case answer.IsHTML():
		s.learnPage(doc, answer, resp)
	case openapi.Is(resp.Body):
		s.learnDescription(doc, resp.Body)
	case strings.Contains(media, "script") || l.role == asScript:
		doc.Kind = kindScript
		s.addMentions(doc, fromScript, scriptMentions(string(resp.Body)))
	case disposition == "attachment" || !isJSON && !strings.HasPrefix(media, "text/") && !strings.HasSuffix(media, "xml") && !strings.HasSuffix(media, "json") || media == "text/csv":
		doc.Kind = kindFile
	case isJSON:
		doc.Kind, doc.Shape, doc.isEmpty = kindJSON, shape.Within(data, maxShapeBytes), trial.CheckHoldsData(data) != nil && !shape.IsList(data)
		for _, u := range webpage.CatalogEntries(answer) {
			s.lead(doc, linkTo(explore.Lead{URL: u}, route.Declared, asDescription))
		}
		s.draftShapes(doc, resp)
	default:
		doc.Kind = kindText
		s.learnProse(doc, readProse(textLines(string(text.FromFile(resp.Body)))))
		s.draftShapes(doc, resp)
	}
	// A read goes on after a redirect, so the address first asked for works too.
	for _, read := range []*link{{Link: Link{Address: doc.Address}, lead: explore.Lead{URL: resp.URL}}, l} {
		if server, p, _ := splitAddress(read.Address); server == origin {
			s.addRoute(&endpoint{
				Route:  Route{Method: "GET", Server: origin, Path: p},
				source: fromRead,
				doc:    doc,
				raw:    segments(read.lead.URL.EscapedPath()),
			})
		}
	}
	return doc
}

func (s *session) learnProse(doc *document, found *prose) {
	for _, written := range found.bases {
		s.addBase(written)
	}
	s.addMentions(doc, fromDocs, found.mentions)
}

func (s *session) learnDescription(doc *document, data []byte) {
	doc.Kind = kindDescription
	source := address.Bare(doc.url)
	d, err := openapi.Draft(data, source, draft.Options{Name: s.name})
	if err != nil {
		doc.flaw = "it is not an OpenAPI document that itda can read"
		return
	}
	doc.Title, doc.draft = label(d.Spec.Site.Title), d
	demands := map[string]string{}
	for _, demand := range openapi.Demands(data, source) {
		need := signInUnusable
		if demand.Usable {
			need = signInNeeded
		}
		demands[demand.Method+" "+blank(demand.Address)] = need
	}
	for i := range d.Spec.Operations {
		r := s.addOperation(doc, fromDescription, d.Spec, &d.Spec.Operations[i])
		r.SignIn = demands[blank(r.String())]
	}
}

func (s *session) learnSchema(doc *document, answer []byte) {
	doc.Kind = kindGraphQL
	d, err := draft.New(s.origin(), "", draft.Options{Name: s.name})
	if err != nil || !graphql.Add(d, doc.url, answer) {
		doc.flaw = "it does not say what it offers"
		return
	}
	doc.draft = d
	origin, p, _ := splitAddress(address.Bare(doc.url))
	s.addRoute(&endpoint{Route: Route{Method: "POST", Server: origin, Path: p}, source: fromDescription, doc: doc})
}

// addOperation takes in the route of op, which a drafter made of doc.
func (s *session) addOperation(doc *document, from source, def *spec.Spec, op *spec.Operation) *endpoint {
	origin, p, _ := splitAddress(def.BaseOf(op) + op.Path)
	r := &endpoint{
		Route:  Route{Method: cmp.Or(op.Method, "GET"), Server: origin, Path: p},
		source: from,
		doc:    doc,
		raw:    segments(p),
	}
	for place, in := range op.Inputs() {
		if place == spec.InQuery {
			r.Query = append(r.Query, in.WireName())
		} else if place != spec.InPath {
			r.Fields = append(r.Fields, in.WireName())
		}
	}
	r.Query, r.Fields = first(r.Query, maxFields), first(r.Fields, maxFields)
	if from == fromPage {
		r.Path = route.Mask(p, route.Sampled)
	}
	return s.addRoute(r)
}

// draftShapes has the page drafter look at resp, under an address without values.
func (s *session) draftShapes(doc *document, resp *net.Response) {
	_, p, _ := splitAddress(doc.Address)
	anonymous := *resp.URL
	anonymous.Path, anonymous.RawPath = route.Fill(p, "1"), ""
	d, err := webpage.DraftShapes([]*extract.Answer{extract.New(&anonymous, resp.Header, resp.Body)}, draft.Options{Name: s.name})
	if err != nil {
		return
	}
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		if webpage.ChecksTitleOnly(&op) {
			return true
		}
		isOwn := op.Method == "GET" && blank(op.Path) == blank(p)
		// A path that holds a value has also named its action.
		return !isOwn && blank(s.addOperation(doc, fromPage, d.Spec, &op).Path) != blank(op.Path)
	})
	doc.draft = d
}

// lead notes an address that doc points to, and returns the session's link to it.
// Only the site itself can widen the scope, and only by its documentation.
func (s *session) lead(doc *document, l *link) *link {
	l.lead.URL.Fragment, l.lead.URL.RawFragment, l.lead.URL.User = "", "", nil
	if l.Docs && address.Site(doc.url) == s.site && !doc.isRecord && !s.explorer.InScope(l.lead.URL) && len(s.explorer.Scope) < maxScope {
		s.explorer.Scope = append(s.explorer.Scope, address.Origin(l.lead.URL))
	}
	if !s.explorer.InScope(l.lead.URL) || !l.leadFor(nil).Judge().Allowed {
		return nil
	}
	l.ID = s.newID()
	s.links, doc.leads = append(s.links, l), append(doc.leads, l)
	return l
}

const maxScope = 16

func embeddedShapes(answer *extract.Answer) jsontree.Object {
	var shapes jsontree.Object
	for _, name := range first(answer.Payloads(), 2) {
		if data, err := answer.Payload(name); err == nil {
			shapes = shapes.With(text.Line(name, 60), shape.Within(data, maxShapeBytes/2))
		}
	}
	return shapes
}
