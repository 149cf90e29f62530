package prepare

import (
	"context"
	"net/http"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/trial"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxPointers = 8

// An attempt is one try of a read. Its data never leaves the session.
type attempt struct {
	Checked
	data     jsontree.Value
	err      error
	signedIn bool
}

// condemns reports whether the site's answer showed that the read does not work.
func (t *attempt) condemns() bool {
	return t.err != nil && t.HTTPStatus != 0 && isSettled(t.err, t.signedIn)
}

func failed(op *spec.Operation, err error) *attempt {
	e := types.AsError(err)
	return &attempt{
		Checked: Checked{Action: op.Name, Status: e.Code, Why: text.Line(e.Message, 300), HTTPStatus: e.UpstreamStatus},
		err:     e,
	}
}

// tryOnce tries a read of def, or recalls how the same try ended.
func (s *session) tryOnce(ctx context.Context, def *spec.Spec, op *spec.Operation, inputs map[string]any) *attempt {
	key := digest(textOf(def, op), inputs, s.account)
	if known := s.trials[key]; known != nil {
		return known
	}
	var t *attempt
	err := s.metered(ctx, &s.left.CheckRequests, exhausted(fullBudgets.CheckRequests, "requests for checks"), func(ctx context.Context) (err error) {
		t, err = s.try(ctx, def, op, inputs)
		return err
	})
	if err != nil {
		t = failed(op, err)
		site := siteOf(def.BaseOf(op))
		if site == s.site || site == siteOf(def.Site.BaseURL) { // another's block ends only this read
			s.explorer.Observe(err)
		}
	}
	if t.signedIn = def.AuthOf(op) != nil; isSettled(err, t.signedIn) && ctx.Err() == nil {
		s.trials[key] = t
	}
	if t.HTTPStatus != 0 {
		t.Evidence = s.newID()
		s.note(ctx, op.Name, "tried: "+string(t.Status), op.Method+" "+op.Path)
	}
	return t
}

func (s *session) try(ctx context.Context, def *spec.Spec, op *spec.Operation, inputs map[string]any) (*attempt, error) {
	// The model is applied afterwards, since the checks are of the answer as it came.
	bare := def.Excerpt(op)
	bare.Operations[0].Model = ""
	request := runtime.Request{Action: op.Name, Inputs: inputs}
	if def.AuthOf(op) != nil {
		request.Account = s.account
	}
	result := trial.Read(ctx, s.home, runtime.Trial{
		Request: request, Spec: bare, Stage: types.StagePrepare, PublicOnly: s.explorer.PublicOnly,
	})
	if result.Err != nil {
		return nil, result.Err
	}
	t := &attempt{
		Checked: Checked{Action: op.Name, Status: types.OK, HTTPStatus: result.UpstreamStatus},
		data:    result.Data,
	}
	t.Records = result.Records
	var err error
	if readsJSON(op) { // a proposal's read must show that it can find something
		err = trial.CheckHoldsData(t.data)
	}
	if lacksPointers(op) {
		t.RequiredPointers = topPointers(t.data)
	}
	if model := def.Model(op.Model); model != nil && err == nil {
		asJSON := extract.New(s.entry, http.Header{"Content-Type": {"application/json"}}, jsontree.Encode(t.data))
		t.data, err = asJSON.Data(extract.Want{Model: model})
	}
	if e := types.AsError(err); e != nil {
		e.UpstreamStatus = t.HTTPStatus
		return nil, e
	}
	if t.data != nil {
		t.Shape = shape.Within(t.data, maxShapeBytes)
	}
	return t, nil
}

func readsJSON(op *spec.Operation) bool { return op.Format() == "" || op.Format() == spec.FormatJSON }

func lacksPointers(op *spec.Operation) bool {
	return readsJSON(op) && (op.Response == nil || op.Response.RequiredPointers == nil)
}

var isPagingWord = text.Set(`next prev previous cursor token`)

// topPointers points to the fields at the top of an answer that the next answer
// should have too. A list has none, and neither has an object keyed by data.
func topPointers(data jsontree.Value) []string {
	top, _ := shape.Of(data).(jsontree.Object)
	var pointers []string
	for _, m := range top {
		if m.Key != shape.AnyKey && m.Value != jsontree.String("null") && !isPagingWord(text.Words(m.Key)...) {
			pointers = append(pointers, jsontree.Join("", m.Key))
		}
	}
	return first(pointers, maxPointers)
}
