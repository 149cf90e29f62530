package policy

import (
	"fmt"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/spec"
)

// LoadNew is [Load] for a definition that is not yet installed. It also refuses
// an input that is never sent, which in an installed one fails only the calls
// that give it.
func LoadNew(data []byte) (*spec.Spec, error) {
	s, err := Load(data)
	if s == nil {
		return nil, err
	}
	var problems []types.Problem
	if err != nil {
		problems = types.AsError(err).Issues
	}
	for i := range min(len(s.Operations), spec.MaxOperations) {
		op := &s.Operations[i]
		for _, name := range s.Unsent(op) {
			place, _ := op.Input(name)
			fix := fmt.Sprintf("write {%s} in the path, or declare it under query", name)
			if place == spec.InJSON {
				fix = fmt.Sprintf(`write "{{%s}}" in json_template, or remove it`, name)
			}
			field := fmt.Sprintf("operations[%d].%s.%s", i, place, name)
			problems = append(problems, s.Problem(field, "is never sent; %s", fix))
		}
	}
	return s, types.Invalid(problems)
}
