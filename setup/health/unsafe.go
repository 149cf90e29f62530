package health

import (
	"fmt"
	"strings"

	"github.com/itda-go/itda/kb"
	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const unsafeBecause = "without reading the form first, so fields that are left out may be cleared"

// unsafeChanges returns the names of the changes that send a form blindly. s may be nil.
func unsafeChanges(s *spec.Spec) []string {
	if s == nil {
		return nil
	}
	var names []string
	for i := range s.Operations {
		if op := &s.Operations[i]; policy.OverwritesBlindly(op) {
			names = append(names, op.Name)
		}
	}
	return names
}

func unsafeGaps(site string, s *spec.Spec) []kb.Gap {
	gaps := []kb.Gap{}
	for _, name := range unsafeChanges(s) {
		gaps = append(gaps, kb.Gap{
			Rule: kb.UnsafeChange, Subject: name, Priority: kb.Broken,
			Reason: name + " is unsafe: it is sent " + unsafeBecause,
			Remedy: remedy.Refresh(site).Advice(),
		})
	}
	return gaps
}

func unsafeFindings(site string, s *spec.Spec) []Finding {
	names := unsafeChanges(s)
	if names == nil {
		return nil
	}
	return []Finding{{
		Subject: "site " + site,
		Status:  Notice,
		Detail:  fmt.Sprintf("unsafe: %s would be sent %s", text.Line(strings.Join(names, ", "), 200), unsafeBecause),
		Remedy:  remedy.Refresh(site).String(),
	}}
}
