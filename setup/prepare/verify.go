package prepare

import (
	"context"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const (
	maxChecks    = 6
	resultPrefix = "$result:"
)

func (s *session) needProposal() error {
	if s.proposal == nil || len(s.proposal.Operations) == 0 {
		return types.Errorf(types.NoActions, "no operation is kept").
			Fix("call propose with operations that the evidence carries")
	}
	return nil
}

// lastTrial returns the try of op that says most about it, or nil.
func (s *session) lastTrial(op *spec.Operation) *attempt { return s.latest[textOf(s.proposal, op)] }

func (s *session) verify(ctx context.Context, checks []Check, r *Result) error {
	if err := s.needProposal(); err != nil {
		return err
	}
	if len(checks) == 0 {
		checks = s.plan()
	}
	if len(checks) > maxChecks {
		return types.Errorf(types.BadRequest, "verify tries up to %d reads at a time", maxChecks).
			Fix("send the rest in another call")
	}
	for i, c := range checks {
		if s.proposal.Operation(c.Action) == nil {
			return types.Errorf(types.NotFound, "check %d names no kept operation%s", i+1, text.DidYouMean(c.Action, s.proposal.OperationNames())).
				Fix("give the name of a read that propose marked kept")
		}
	}
	for i, c := range checks {
		s.person.Step(i+1, len(checks), "Trying "+c.Action)
		t := s.check(ctx, c)
		if i == 0 && (t.Status == types.BudgetExhausted || t.Status == types.BlockedBySite) || ctx.Err() != nil {
			return t.err
		}
		r.Checks = append(r.Checks, t.Checked)
		if t.condemns() {
			r.tell("check_failed", c.Action, t.Why, s.repair())
		} else if t.err != nil {
			r.tell("not_checked", c.Action, t.Why+"; "+types.AsError(t.err).Remedy, nil)
		}
	}
	return nil
}

// check tries one read of the proposal, unless the session has.
func (s *session) check(ctx context.Context, c Check) *attempt {
	op := s.proposal.Operation(c.Action)
	if !isRead(op) {
		return failed(op, types.Errorf(types.BadRequest, "it is a change, which is never sent").Fix("the person approves each call of it once it is installed"))
	}
	inputs, err := s.inputsOf(op, c.Inputs)
	if err != nil {
		return failed(op, err)
	}
	definition := textOf(s.proposal, op)
	t := s.tryOnce(ctx, s.proposal, op, inputs)
	// A read that has worked is not undone by a try with poorer inputs.
	known := s.latest[definition]
	if better := known == nil || t.err == nil || known.err != nil && t.HTTPStatus != 0; better && t.Status != types.BlockedBySite && ctx.Err() == nil {
		s.latest[definition] = t
	}
	return t
}

// inputsOf fills in each $result input.
func (s *session) inputsOf(op *spec.Operation, given jsontree.Object) (map[string]any, error) {
	inputs := map[string]any{}
	for _, m := range given {
		inputs[m.Key] = m.Value
		reference, isReference := strings.CutPrefix(jsontree.Text(m.Value), resultPrefix)
		if !isReference {
			continue
		}
		name, pointer, _ := strings.Cut(reference, ":")
		from := s.proposal.Operation(name)
		if from == nil || s.lastTrial(from) == nil || s.lastTrial(from).err != nil {
			return nil, types.Errorf(types.BadRequest, "the input %s refers to a read that has not answered", m.Key).
				Fix("write it as $result:<read>:<pointer>, and check that read first")
		}
		if siteOf(s.proposal.BaseOf(from)) != siteOf(s.proposal.BaseOf(op)) {
			return nil, types.Errorf(types.UnsafeTarget, "the input %s would carry one site's value to another", m.Key).
				Fix("give a value yourself")
		}
		values := jsontree.FindAll(s.lastTrial(from).data, pointer)
		if !jsontree.IsPointer(pointer) || len(values) == 0 || values[0] == nil {
			return nil, types.Errorf(types.BadRequest, "the answer of %s has nothing at the pointer of the input %s", name, m.Key).
				Fix("take the pointer from that check's shape, as in /items/0/id")
		}
		// Binding it here keeps the value out of an error's words.
		if _, in := op.Input(m.Key); in != nil {
			if _, err := in.Convert(values[0]); err != nil {
				return nil, types.Errorf(types.BadRequest, "the %s at that pointer does not fit the input %s", jsontree.Kind(values[0]), m.Key).
					Fix("point at another field, or correct the input's type")
			}
		}
		inputs[m.Key] = values[0]
	}
	return inputs, nil
}
