package openapi

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/draft"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// An action is one operation on its way into the draft.
type action struct {
	*drafter
	endpoint  endpoint
	written   *operation
	server    *url.URL
	scheme    *scheme
	anonymous bool // it may work without the scheme's credential

	op      spec.Operation
	names   draft.InputNames
	omitted draft.Omissions
}

func (r *drafter) translate(e endpoint) (*action, error) {
	a := &action{
		drafter:  r,
		endpoint: e,
		names:    draft.InputNames{},
		op:       spec.Operation{Method: e.method, Effect: types.Write},
	}
	var err error
	if !slices.Contains(methods[:7], strings.ToLower(e.method)) {
		return nil, errors.New("itda does not send this method")
	}
	if a.written, err = r.operation(e); err != nil {
		return nil, err
	}
	if a.written.Deprecated {
		return nil, errors.New("it is deprecated")
	}
	if a.server, err = r.baseOf(e); err != nil {
		return nil, err
	}
	a.chooseScheme()
	a.addPath()
	a.addParameters()
	if e.isRead() {
		a.op.Effect = types.Read
		err = a.addResponse()
	} else {
		err = a.addBody()
	}
	if err = cmp.Or(err, a.omitted.Err()); err != nil {
		return nil, err
	}
	a.op.Name = a.name()
	a.op.Desc = cmp.Or(draft.Sentence(a.written.Summary), draft.Sentence(a.written.Description), draft.Phrase(a.op.Name))
	a.op.Evidence = text.Printable(text.Line(cmp.Or(a.written.OperationID, e.String()), 200)) + " in " + r.source
	r.draft.Place(&a.op, strings.TrimRight(a.server.String(), "/"))
	a.signIn()
	a.addBodyAuths()
	return a, nil
}

var (
	// What Spring's generator appends to an id.
	generatedSuffix = text.Pattern(`Using(GET|HEAD|POST|PUT|PATCH|DELETE)(_\d+)?$`)
	nonWord         = text.Pattern(`\W`)
)

// name returns the operation's id, unless a generator only spelled the route there.
func (a *action) name() string {
	method := strings.ToLower(a.op.Method)
	id := generatedSuffix().ReplaceAllString(a.written.OperationID, "")
	id = strings.TrimSuffix(id, nonWord().ReplaceAllString(a.endpoint.path, "_")+"_"+method) // FastAPI's
	if !strings.Contains(strings.ToLower(a.endpoint.path), "param") {                        // go-swagger's, named after a type
		id = strings.TrimSuffix(id, "Params")
	}
	words, route := text.Words(id), text.Words(a.endpoint.path+" by and "+method)
	spellsRoute := !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(route, word) })
	if draft.ID(id) == "" || spellsRoute && (slices.Contains(words, "api") || words[len(words)-1] == method) {
		return draft.NameOf(a.op.Method, a.op.Path, a.op.Pagination != nil || a.endpoint.isRead() && shape.IsList(a.answerSample(false)))
	}
	return id
}
