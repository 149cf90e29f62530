package kb

import (
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
)

// callStep calls a read. No remedy of a gap calls a change.
func callStep(site string, read *spec.Operation) remedy.Step {
	step := remedy.Call(site, read.Name)
	for _, input := range read.RequiredInputs() {
		step = step.With("--"+input, strings.ToUpper(input))
	}
	return step.With("--json")
}

// tryStep runs a read: in a check, unless a check would skip it.
func tryStep(site string, read *spec.Operation) remedy.Step {
	if len(read.RequiredInputs()) > 0 || read.Format() == spec.FormatFile {
		return callStep(site, read)
	}
	return remedy.Check(site)
}

// mendStep answers the last failure of a read.
func mendStep(site string, read *spec.Operation, last types.Code) remedy.Step {
	switch last {
	case types.AuthRequired:
		return remedy.Login(site, "")
	case types.ResponseMismatch, types.QueryFailed:
		return remedy.Refresh(site)
	}
	return tryStep(site, read)
}
