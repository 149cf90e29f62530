package webpage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// A read is the action that returns a page, and others like it.
type read struct {
	spec.Operation
	source *sourcePage
	route  route.Route
}

// readPage drafts the read of s itself.
func (d *drafter) readPage(s *sourcePage) {
	if s.err != nil {
		d.LeaveOut(s.route.Path(), s.err.Error())
		return
	}
	if s.isSignIn() {
		d.LeaveOut(s.route.Path(), "it is a sign-in page")
		return
	}
	if s.parent != nil && s.subject == nil { // a record that shows nothing says no more than its list's links do
		return
	}
	r := &read{source: s, route: s.route}
	r.Operation = d.operation(s, s.route, d.keepValues && s.parent == nil)
	switch {
	case s.tree == nil:
		d.readData(r)
	case s.list != nil || s.embedded != nil:
		d.readList(r)
	case s.subject != nil:
		d.readSubject(r)
	}
	_, err := s.Data(extract.Want{Response: r.Response, Model: d.Spec.Model(r.Model)})
	if (r.Response == nil || err != nil) && !d.checkTitle(r) {
		return
	}
	// Of two pages at one address, the one with records says more.
	if i := slices.IndexFunc(d.reads, r.sameAddress); i < 0 {
		d.reads = append(d.reads, r)
	} else if ChecksTitleOnly(&d.reads[i].Operation) {
		d.reads[i] = r
	} else {
		d.reads[i].offer(r.Query)
	}
}

func (d *drafter) readList(r *read) {
	s := r.source
	noun := nounOf(s.route)
	if s.list != nil {
		var refused []string
		r.Response, refused = s.list.response()
		d.refuse(refused, s)
		noun = cmp.Or(noun, s.list.noun(), "items")
		r.Evidence += " shows " + text.Count(len(s.list.records), "record")
	} else {
		r.Response, r.Model = s.embedded.response(), d.AddModel(s.embedded.model(noun))
		noun = cmp.Or(noun, s.embedded.noun(), "items")
		r.Evidence += " embeds " + text.Count(len(s.embedded.records), "record") + " in " + s.embedded.payload
	}
	r.Name, r.Desc = "list-"+noun, d.describe("List the records", s)
	if s.route.SearchKey() != "" {
		r.Name, r.Desc = searchName(noun), "Search, and list the records found at "+s.route.Path()
		r.expectEmpty()
	}
	s.paginate(&r.Operation)
}

func (d *drafter) readSubject(r *read) {
	s := r.source
	fields := s.subject.fields()
	d.refuse(fields.refused, s)
	r.Response = &spec.Response{Format: spec.FormatHTML, HTML: &spec.HTML{Page: fields.fields}}
	r.Name, r.Desc = "get-"+cmp.Or(nounOf(s.route), "page"), d.describe("Read the text", s)
	if len(s.route.Inputs()) > 0 {
		r.Name, r.Desc = recordName(s.route, s.parent)
	}
	r.Evidence += " shows one subject"
}

func (r *read) sameAddress(other *read) bool {
	constants := func(r *read) []spec.Input {
		return slices.DeleteFunc(slices.Clone(r.Query), func(in spec.Input) bool { return in.Const == nil })
	}
	return r.Path == other.Path && address.SameOrigin(r.source.URL(), other.source.URL()) &&
		slices.EqualFunc(constants(r), constants(other), func(a, b spec.Input) bool { return a.Name == b.Name && a.Const == b.Const })
}

// offer adds, as optional, the query inputs that r lacks.
func (r *read) offer(inputs []spec.Input) {
	taken := namesOf(&r.Operation)
	for _, in := range inputs {
		if !slices.ContainsFunc(r.Query, func(known spec.Input) bool { return known.WireName() == in.WireName() }) && !route.IsPageKey(in.WireName()) {
			if in.Required, in.Default = false, nil; taken[in.Name] {
				in.Wire, in.Name = in.WireName(), taken.Input(in.Name).Name
			}
			taken[in.Name], r.Query = true, append(r.Query, in)
		}
	}
}

// checkTitle makes r a read that only notices when its page goes away.
func (d *drafter) checkTitle(r *read) bool {
	s := r.source
	if s.tree == nil || s.title() == "" {
		d.LeaveOut(s.route.Path(), "it shows nothing that itda can read")
		return false
	}
	r.Operation = d.operation(s, s.route, d.keepValues && s.parent == nil)
	r.Name, r.Desc = "get-"+cmp.Or(nounOf(s.route), "home"), d.describe("Read the title", s)
	r.Evidence += " shows only a title"
	r.Response = &spec.Response{Format: spec.FormatHTML, RequiredHTMLFields: []spec.HTMLCheck{{Selector: "title"}}}
	if s.isScripted() {
		d.Notef("%s shows only a title, and scripts may draw the rest; to record the site, %s.", r.Path, remedy.Record(""))
	} else {
		d.Notef("%s shows only a title, so its read checks only that.", r.Path)
	}
	return true
}

// ChecksTitleOnly reports whether op is a read that returns a page's title and
// nothing more.
func ChecksTitleOnly(op *spec.Operation) bool {
	return op.Format() == spec.FormatHTML && op.Response.HTML == nil && op.Response.SSRJSON == ""
}

// DropTitleChecks takes such reads out of d, with the notes on them.
func DropTitleChecks(d *draft.Draft) {
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		if ChecksTitleOnly(&op) {
			d.Notes = slices.DeleteFunc(d.Notes, func(note string) bool { return strings.HasPrefix(note, op.Path+" ") })
		}
		return ChecksTitleOnly(&op)
	})
}

// readData drafts the read of an answer that is not a page.
func (d *drafter) readData(r *read) {
	s := r.source
	r.Name, r.Desc = "get-"+cmp.Or(nounOf(s.route), "data"), "Read "+r.Path
	if data, err := s.Data(extract.Want{}); err == nil {
		r.Name, r.Evidence = draft.NameOf("GET", r.Path, shape.IsList(data)), r.Evidence+" answers with JSON"
		r.Response = &spec.Response{Format: spec.FormatJSON, RequiredPointers: draft.Checks(data)}
		var headers []string
		if _, ok := s.Value(nil, "header:link"); ok {
			headers = []string{"Link"}
		}
		draft.Paginate(&r.Operation, data, headers)
		return
	}
	for _, format := range []string{spec.FormatXML, spec.FormatText} {
		response := &spec.Response{Format: format}
		if _, err := s.Data(extract.Want{Response: response}); err == nil {
			r.Response, r.Evidence = response, r.Evidence+" answers with "+format
			return
		}
	}
}

// operation starts the GET of r, an address that s has or links to. With keep,
// r's values are its inputs' defaults, which lets a check run it.
func (d *drafter) operation(s *sourcePage, r route.Route, keep bool) spec.Operation {
	op := spec.Operation{Method: "GET", Path: r.Path(), Effect: types.Read, Evidence: "GET " + r.Path()}
	taken := draft.InputNames{}
	for _, p := range r.Inputs() {
		if taken[p.Input] = true; p.Key == "" {
			op.Params = append(op.Params, inputFor(p, keep))
		}
	}
	for _, p := range r.Query {
		switch key := fold(p.Key); {
		case p.Input != "":
			op.Query = append(op.Query, inputFor(p, keep))
		case isSecret(p):
			d.LeaveOut(p.Key+" of "+op.Path, "it looks like a credential")
		default:
			in := taken.Input(p.Key)
			switch {
			case route.IsPageKey(key) && route.IsID(p.Value), p.Value == "" && !route.ChoosesPage(key) && len(r.Query) > 1:
			case route.IsSearchKey(key) && d.keepValues:
				in.Default = literal(p.Value)
			case d.keepValues, route.ChoosesPage(key) && key != "title" && isWord(p.Value):
				in.Const = literal(p.Value)
			default:
				in.Required = true
			}
			op.Query = append(op.Query, in)
		}
	}
	if slices.ContainsFunc(r.Query, func(p route.Part) bool { return route.IsSearchKey(p.Key) || p.Legacy }) {
		s.setCharset(&op)
	}
	return op
}

// literal returns s as a value in which no placeholder can hide.
func literal(s string) jsontree.Value {
	if spec.Placeholders(s) != nil {
		s = strings.NewReplacer("{{", "", "}}", "").Replace(s)
	}
	return jsontree.String(s)
}

// isWord reports whether s could be a name in a program rather than a person's text.
func isWord(s string) bool {
	return len(s) <= 32 && !strings.ContainsFunc(s, func(r rune) bool { return r > 'z' || r <= ' ' || r == '@' })
}

// describe returns a fixed phrase around the page's short title.
func (d *drafter) describe(phrase string, s *sourcePage) string {
	if title := s.shortTitle(); d.keepValues && title != "" {
		return phrase + " of the page “" + title + "”"
	}
	return phrase + " of the page " + s.route.Path()
}

func (d *drafter) refuse(names []string, s *sourcePage) {
	for _, name := range names {
		d.LeaveOut("the field "+name+" of "+s.route.Path(), "it is named like a credential")
	}
}
