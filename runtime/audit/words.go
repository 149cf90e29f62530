package audit

import (
	"fmt"
	"strings"
)

// Subject says in a line what r is about. It is not escaped.
func (r Record) Subject() string {
	switch {
	case r.Kind == Setup:
		return r.Site + " " + r.Action + strings.Join(r.Paths, " → ")
	case r.Item > 0:
		return fmt.Sprintf("%s.%s (item %d)", r.Site, r.Action, r.Item)
	}
	return r.Site + "." + r.Action
}

// Remark returns what qualifies r's outcome, such as " (not sent)", or "".
func (r Record) Remark() string {
	var remark string
	if r.OutcomeCheck != nil {
		remark += " (" + r.OutcomeCheck.Result + ")"
	}
	if r.Sent != nil {
		remark += " (not sent)"
	}
	return remark
}
