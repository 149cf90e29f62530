package prepare

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxIssues = 20

// propose puts a whole definition in place of the last, less what the evidence
// does not carry. One that is refused costs no round and changes nothing.
func (s *session) propose(ctx context.Context, c Call, r *Result) error {
	d, err := s.load(c)
	if err != nil {
		return err
	}
	if onlyOpensHome(d.Spec, d.Spec.Operations) {
		return homeOnly()
	}
	verdicts := s.sift(d)
	if onlyOpensHome(d.Spec, d.Spec.Operations) {
		return homeOnly()
	}
	if err := s.takeRound(digest(c.Spec, c.UseRecon), d.Spec); err != nil {
		return err
	}
	if s.proposal == nil || !bytes.Equal(s.proposal.YAML(), d.Spec.YAML()) {
		s.proposal, s.written, s.outcome = d.Spec, c.Spec, nil
		for _, op := range first(d.Spec.Operations, maxNotes) {
			s.note(ctx, op.Name, "kept: "+op.Method+" "+op.Path, op.Evidence)
		}
	}
	slices.SortStableFunc(verdicts, func(a, b Operation) int { return strings.Compare(a.Status, b.Status) }) // dropped first, so that no cut hides one
	r.Operations = verdicts
	for _, v := range verdicts {
		if v.Status == Dropped {
			r.tell(Dropped, v.Name, v.Why, s.repair())
		}
	}
	return nil
}

const maxNotes = 100

func homeOnly() error {
	return types.Errorf(types.NoActions, "the draft only reads the home page, and checks nothing").
		Fix("propose the routes that recon found, or a read with an html extraction")
}

// load checks the proposed definition as `itda spec validate` would, and adds
// the candidates if they are asked for.
func (s *session) load(c Call) (*draft.Draft, error) {
	if strings.TrimSpace(c.Spec) == "" {
		if !c.UseRecon {
			return nil, missing(Propose, "spec",
				"the whole definition as YAML; or set use_recon to take the candidates alone")
		}
		return s.candidates(), nil
	}
	def, err := policy.LoadNew([]byte(c.Spec))
	e := types.AsError(err)
	onlyLacksActions := e != nil && def != nil && len(def.Operations) == 0 && len(e.Issues) == 1 && e.Issues[0].Field == "operations"
	if e != nil && (!c.UseRecon || !onlyLacksActions) {
		e.Issues = first(e.Issues, maxIssues)
		return nil, e.Fix("correct it and propose again, which costs no round")
	}
	if def.Site.SourceURL != "" && !s.isOwnServer(def.Site.SourceURL) {
		return nil, types.Errorf(types.UnsafeTarget, "site.source_url is not on this site").
			Fix("leave it out, or give %s", s.origin())
	}
	def.Rename(s.name)
	d := &draft.Draft{Spec: def}
	if c.UseRecon {
		d.Merge(s.candidates())
	}
	return d, nil
}

// sift leaves in d the operations that the evidence carries, and says why.
func (s *session) sift(d *draft.Draft) []Operation {
	def := d.Spec
	verdicts := make([]Operation, len(def.Operations))
	var dropped []string
	for i := range def.Operations {
		if verdicts[i] = s.settle(def, &def.Operations[i]); verdicts[i].Status != Kept {
			dropped = append(dropped, verdicts[i].Name)
		}
	}
	d.Spec = def.Without(dropped...)
	// Finishing also drops what cannot stand without a dropped read.
	if _, err := d.Finish(); err != nil {
		d.Spec.Operations = nil
	}
	for i, v := range verdicts {
		if v.Status == Kept && d.Spec.Operation(v.Name) == nil {
			verdicts[i] = Operation{
				Name:   v.Name,
				Status: Dropped,
				Effect: v.Effect,
				Why:    "it is not valid without the operations that were dropped",
			}
		}
	}
	return verdicts
}

// settle judges op, and writes into it what it really does and where to check that.
func (s *session) settle(def *spec.Spec, op *spec.Operation) Operation {
	class := policy.ClassifyAction(op)
	v := Operation{Name: op.Name, Status: Dropped, Effect: class.Effect}
	backing, why := s.judge(def, op)
	if v.Why = text.Printable(why); why != "" {
		return v
	}
	found := map[source]string{
		fromDocs:        "is documented at",
		fromDescription: "is described at",
		fromScript:      "is named by",
		fromPage:        "is offered by",
		fromRead:        "answered at",
	}
	op.Evidence = backing.Method + " " + backing.Path + " " + found[backing.source] + " " + backing.doc.Address
	v.Status, v.Why, v.Evidence = Kept, op.Evidence, backing.cited()
	if class.Effect != types.Read {
		v.Effect, v.Why = types.Write, v.Why+"; a change, so it is written down and never sent"
		if op.Effect == types.Read {
			op.Effect, op.Pagination = types.Write, nil
			v.Why += " (declared a read, but " + class.Reason + ")"
		}
	}
	return v
}

// takeRound charges for a proposal after the first. One that only adds to what
// is kept is a round of coverage, and any other a round of repairs.
func (s *session) takeRound(key string, next *spec.Spec) error {
	if s.proposal != nil && !s.proposals[key] {
		left, kind := &s.left.RepairRounds, "repairs"
		if len(s.proposal.Operations) > 0 && len(next.Operations) > len(s.proposal.Operations) &&
			!slices.ContainsFunc(s.proposal.Operations, func(op spec.Operation) bool {
				same := next.Operation(op.Name)
				return same == nil || isRead(&op) && textOf(next, same) != textOf(s.proposal, &op)
			}) {
			left, kind = &s.left.CoverageRounds, "coverage"
		}
		if *left == 0 {
			return types.Errorf(types.RoundLimit, "this session has had its two rounds of %s", kind).
				Fix("install what is kept, or stop")
		}
		*left--
	}
	s.proposals[key] = true
	return nil
}

// textOf is equal for operations that send the same request and expect the same answer.
func textOf(def *spec.Spec, op *spec.Operation) string {
	small := def.Excerpt(op)
	small.Site.Title = ""
	small.Auth = slices.DeleteFunc(small.Auth, func(a spec.Auth) bool { return a.Name != op.Auth })
	for i := range small.Operations {
		small.Operations[i].Desc, small.Operations[i].Evidence = "", ""
	}
	return string(small.YAML())
}
