package prepare

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxPointers = 8

// A attempt is one try of a read. Its data never leaves the session.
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
	return &attempt{Checked: Checked{Action: op.Name, Status: e.Code, Why: text.Line(e.Message, 300), HTTPStatus: e.UpstreamStatus}, err: e}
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
		s.observe(err, siteOf(def.BaseOf(op)))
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
	result, err := s.home.Try(ctx, runtime.Trial{Request: request, Spec: bare, Stage: types.StagePrepare, PublicOnly: s.publicOnly})
	if err != nil {
		return nil, err
	}
	t := &attempt{Checked: Checked{Action: op.Name, Status: types.OK, HTTPStatus: result.Meta.HTTPStatus}, data: result.Data}
	if readsJSON(op) {
		err = hollow(t.data)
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
	if records, _, isList := shape.Records(t.data); isList && shape.IsList(t.data) {
		t.Records = new(len(records))
	}
	return t, nil
}

func readsJSON(op *spec.Operation) bool { return op.Format() == "" || op.Format() == spec.FormatJSON }

func lacksPointers(op *spec.Operation) bool {
	return readsJSON(op) && (op.Response == nil || op.Response.RequiredPointers == nil)
}

var (
	isErrorField   = text.Set(`error errors err exception fault errmsg errormessage errorcode errordescription`)
	isEnvelopeWord = text.Set(`message msg detail code status statuscode ok success reason documentationurl requestid timestamp path`)
	isPagingWord   = text.Set(`next prev previous cursor token`)
)

func isEmpty(v jsontree.Value) bool {
	return slices.Contains([]string{"", "{}", "[]", "false", "0"}, jsontree.Text(v))
}

// hollow returns an error if data is nothing, or nothing but a failure.
func hollow(data jsontree.Value) error {
	if slices.Contains([]string{"", "{}", "[]"}, jsontree.Text(data)) {
		return types.Errorf(types.EmptyAnswer, "it answers with nothing").Fix("check it with inputs that find something")
	}
	object, _ := data.(jsontree.Object)
	fails := false
	for _, m := range object {
		switch key, said := strings.Join(text.Words(m.Key), ""), strings.ToLower(jsontree.Text(m.Value)); {
		case isErrorField(key):
			fails = fails || !isEmpty(m.Value)
		case !isEnvelopeWord(key) && !isEmpty(m.Value):
			return nil
		case key == "ok" || key == "success":
			fails = fails || said == "false"
		case key == "status":
			fails = fails || said == "error" || strings.HasPrefix(said, "fail")
		}
	}
	if fails {
		return types.Errorf(types.SiteRejected, "it answers with only an error").Fix("check its path and inputs")
	}
	return nil
}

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
