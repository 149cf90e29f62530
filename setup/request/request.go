// Package request keeps what an agent has asked to do to a site, and the person's answers.
//
// The agent's side calls [Store.Ask], and later [Store.Use]. The person's side
// shows each of [Store.Waiting] and calls [Store.Answer]. A request never changes
// once it is stored, so an answer is for just what was shown. It is used once, and
// lapses as an approval does.
package request

import (
	"strings"
	"time"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// A Kind is what an agent asks to do.
type Kind string

// The kinds.
const (
	Open    Kind = "open" // an address, signed in, to draft from it
	Extend  Kind = "extend"
	Refresh Kind = "refresh"
	Replace Kind = "replace"
	Remove  Kind = "remove"
	Resume  Kind = "resume"
)

// A Review is what the person is shown. It may quote a site or an agent, so escape it.
type Review struct {
	Kind     Kind     `json:"kind"`
	Site     string   `json:"site"`
	Question string   `json:"question"`
	Lines    []string `json:"lines,omitempty"` // the details, such as each action that is added
}

// String returns the question, with its lines below it.
func (r Review) String() string {
	return strings.TrimSpace(r.Question + "\n\n" + strings.Join(r.Lines, "\n"))
}

// A Request is a review that has been put to the person.
type Request struct {
	ID string `json:"id"`
	Review
	Status    approval.Status `json:"status"` // pending, approved, rejected or used
	Reason    string          `json:"reason,omitempty"`
	ExpiresAt time.Time       `json:"expires_at"`
}

// idPrefix sets a request's id apart from an approval's.
const idPrefix = "site-"

// IsID reports whether typed is the id of a request, and not of an approval.
func IsID(typed string) bool { return strings.HasPrefix(approval.ID(typed), idPrefix) }

// Err returns why r may not be acted on, or nil if the person has agreed.
func (r *Request) Err() error {
	switch r.Status {
	case approval.Approved:
		return nil
	case approval.Pending:
		return types.Errorf(types.NeedsConfirmation, "only the person can agree to this, and they have not answered yet").
			Fix("ask the person to %s in a terminal, then call again with the same arguments", remedy.Approve(r.ID)).
			With(types.Details{Approval: r.ID, ExpiresAt: r.ExpiresAt})
	case approval.Rejected:
		return Declined(r.Reason)
	}
	return lapsed(r.ID)
}

// Declined returns the error for the person's no. reason may be "".
func Declined(reason string) error {
	return types.Errorf(types.Declined, "the person said no, so nothing was changed").
		Fix("do not ask again unless they want it").
		With(types.Details{PersonMessage: reason})
}

func lapsed(id string) error {
	return types.Errorf(types.ApprovalExpired, "request %s has expired or has been used", id).
		Fix("if it is still wanted, the agent must ask again")
}
