package policy

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// anyPage checks an action that opens any page or sends any form. The page says
// what goes and what comes back, so the action may not.
func (c checker) anyPage(op *spec.Operation) {
	takes, needs := []string{spec.AddressInput, spec.FormInput, spec.ValuesInput}, []string{spec.AddressInput}
	if op.AnyPage == spec.OpenPage {
		c.require(op.Effect == types.Read && op.Method == http.MethodGet, "", "open needs method GET and effect read")
	} else {
		c.require(op.Effect == types.Write, "", "send needs effect write")
		takes, needs = append(takes, spec.ButtonInput), append(needs, spec.FormInput)
	}
	for place, in := range op.Inputs() {
		c.require(place == spec.InQuery && slices.Contains(takes, in.Name), "", "does not take the input %s", in.Name)
	}
	for _, name := range needs {
		_, in := op.Input(name)
		c.require(in != nil, "", "needs the input %s, under query", name)
	}
	hasRequest := op.Body != nil || op.Preflight != nil || op.Form != nil || op.Current != nil
	declaresAnswer := op.Response != nil && !reflect.DeepEqual(*op.Response, spec.Response{Charset: op.Response.Charset})
	hasAnswer := declaresAnswer || op.Model != "" || op.Pagination != nil || op.Confirm != nil
	c.require(!hasRequest && !hasAnswer, "", "cannot go with a declared request or answer: the page gives both")
}
