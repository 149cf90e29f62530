package prepare

import (
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// candidates drafts what the evidence so far would let a proposal keep. Of a
// description or docs it takes only the reads, as setup does.
func (s *session) candidates() *draft.Draft {
	d := &draft.Draft{Spec: &spec.Spec{Version: 1, Site: spec.Site{Name: s.name, BaseURL: s.origin()}}}
	merge := func(wanted func(*document) bool) {
		for _, doc := range s.docs {
			if doc.draft == nil || doc.SignedIn || doc.isEmpty || !wanted(doc) {
				continue
			}
			part := *doc.draft.Spec
			part.Operations = slices.DeleteFunc(slices.Clone(part.Operations), func(op spec.Operation) bool {
				return doc.Kind == kindDescription && !isRead(&op)
			})
			d.Merge(&draft.Draft{Spec: &part})
		}
	}
	merge(func(doc *document) bool { return doc.Kind == kindDescription || doc.Kind == kindGraphQL })
	for _, r := range s.routes {
		if (r.source == fromDocs || r.source == fromScript) && r.isRead() && !strings.HasSuffix(r.Path, "/graphql") {
			s.draftRead(d, r)
		}
	}
	merge(func(doc *document) bool {
		return doc.role == asPage && doc.Kind != kindDescription && address.Site(doc.url) == s.site
	})
	d.Spec.Operations = slices.DeleteFunc(d.Spec.Operations, func(op spec.Operation) bool {
		_, why := s.judge(d.Spec, &op)
		return why != ""
	})
	return d
}

// draftRead adds the read of a route that is known only from words or a script.
func (s *session) draftRead(d *draft.Draft, r *endpoint) {
	origin, p := s.addressOf(r)
	seen := r.Sample
	switch probed := s.fetched[" "+origin+p]; {
	case probed.doc != nil && probed.doc.Kind == kindJSON && !probed.doc.isEmpty:
		seen = probed.doc.Shape
	case probed.doc != nil: // the page drafter has it, if it is worth having
		return
	case probed.err != nil && types.CodeOf(probed.err) != types.SiteRejected: // which may only want an input
		return
	}
	op := spec.Operation{Method: "GET", Path: p, Effect: types.Read, Response: &spec.Response{Format: spec.FormatJSON}}
	if route.NamesFile(p) {
		op.Response = &spec.Response{Format: spec.FormatFile, MediaTypes: []string{"*/*"}}
	}
	op.Name = draft.NameOf("GET", p, shape.IsList(seen) || seen == nil && !isOpen(p) && text.Singular(p) != p)
	op.Desc = draft.Phrase(op.Name)
	names := draft.InputNames{}
	for _, name := range spec.PathPlaceholders(p) {
		in := names.Input(name)
		op.Path = strings.Replace(op.Path, "{"+name+"}", "{"+in.Name+"}", 1)
		op.Params = append(op.Params, spec.Input{Name: in.Name})
	}
	var omitted draft.Omissions
	for _, key := range r.Query {
		if key, fixed, isFixed := strings.Cut(key, "="); omitted.Allows(key, false) {
			in := names.Input(key)
			if isFixed {
				in.Const = jsontree.String(fixed)
			} else if route.IsPageKey(key) || route.IsOffsetKey(key) || route.IsPageSizeKey(key) {
				in.Type = spec.Int
			}
			op.Query = append(op.Query, in)
		}
	}
	draft.Paginate(&op, shape.SampleFor(seen), nil)
	d.Place(&op, origin)
	d.Add(op)
}

// answerTo returns the document that itda got for a request like req, or nil.
func (s *session) answerTo(req request) *document {
	for _, r := range s.routesFor(req) {
		if r.source == fromRead && slices.EqualFunc(r.parts, req.parts, func(a, b string) bool { return blank(a) == blank(b) }) {
			return r.doc
		}
	}
	return nil
}

func (s *session) describeCandidates() []Candidate {
	def := s.candidates().Spec
	var all []Candidate
	for i := range def.Operations {
		op := &def.Operations[i]
		backing, _ := s.judge(def, op)
		c := Candidate{
			Name:     op.Name,
			Method:   op.Method,
			Path:     op.BaseURL + op.Path,
			Effect:   policy.ClassifyAction(op).Effect,
			Evidence: backing.cited(),
		}
		for _, in := range first(op.CallerInputs(), maxFields) {
			if in.Required {
				in.Name += "*"
			}
			c.Inputs = append(c.Inputs, in.Name+": "+in.Type)
		}
		all = append(all, c)
	}
	return all
}
