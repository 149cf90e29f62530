package draft

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/words"
)

// Signature is equal for actions that send the same request, whatever they and
// their inputs are called. op is an action of s.
func Signature(s *spec.Spec, op *spec.Operation) string {
	sum := sha256.Sum256([]byte(op.AnyPage + (&Draft{Spec: s}).identity(op)))
	return hex.EncodeToString(sum[:8])
}

// Endpoint returns op's method and address, with its placeholders' names blanked.
func Endpoint(s *spec.Spec, op *spec.Operation) string {
	return cmp.Or(op.Method, http.MethodGet) + " " + (&Draft{Spec: s}).route(op)
}

// IsDelete reports whether op is a change that says it deletes something.
func IsDelete(op *spec.Operation) bool {
	if op.Method == http.MethodDelete {
		return true
	}
	return !policy.IsRead(op) && words.Of(op.Name, spec.PathLiterals(op.Path)).Has(words.Delete)
}

// sentFields names the fields of a form that is sent as it was recorded. They are
// all that tells it from another form with the same address.
func sentFields(op *spec.Operation) string {
	var names []string
	for place, in := range op.Inputs() {
		if place == spec.InForm || place == spec.InMultipart {
			names = append(names, in.WireName())
		}
	}
	if slices.Sort(names); names != nil && op.Current != nil { // one address may make a record, or edit one
		names = append(names, "of a record")
	}
	return strings.Join(names, ",")
}

// tableOf returns what tells the table that op lists from others on its page, or "".
func tableOf(op *spec.Operation) string {
	if op.Format() != spec.FormatHTML || op.Response.HTML == nil || len(op.Response.RequiredHTMLFields) == 0 {
		return ""
	}
	if !strings.Contains(op.Response.HTML.Items, " tr") {
		return ""
	}
	return op.Response.RequiredHTMLFields[0].Selector
}

// PartOf returns the pointer to the part of a JSON answer that op returns, or "" for all of it.
func PartOf(op *spec.Operation) string {
	if op.Format() != spec.FormatJSON {
		return ""
	}
	return op.Response.ExtractPointer
}
