// Package approval keeps a person's answers about changes.
//
// An approval is asked for with [Store.Request], answered with [Store.Decide]
// and used, once, with [Store.Spend]. It is good only for the request that it
// was asked for, which a [Binding] pins down.
//
// A batch is one approval for several changes, its [Approval.Items]. They are
// added with [Store.AddItem] and answered together. Each is spent by itself, in
// order, and the first that does not end well voids the rest.
package approval

import (
	"strings"
	"time"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
)

// Lifetime is how long an approval waits for an answer, and then for its use.
const Lifetime = 5 * time.Minute

// ID returns an approval's id from what was typed or pasted for it.
func ID(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// A Ref names one change: a whole approval, or an item of a batch.
type Ref struct {
	ID   string
	Item int // counted from 1; 0 outside a batch
}

// A Status is where an approval stands.
type Status string

// The statuses of an approval that has not lapsed.
const (
	Preparing Status = "preparing" // a batch that does not have all its items yet
	Pending   Status = "pending"
	Approved  Status = "approved"
	Rejected  Status = "rejected"
	Used      Status = "used"
)

// The statuses that only an item has. Until it is used or left out, it has that of its batch.
const (
	LeftOut Status = "left_out"
	Void    Status = "void" // the batch ended before its turn
)

// IsOpen reports whether an approval with this status may yet be used.
func (s Status) IsOpen() bool { return s == Preparing || s == Pending || s == Approved }

// The ways to lapse.
const (
	expired       Status = "expired"
	withdrawn     Status = "withdrawn"
	replaced      Status = "replaced"
	inputsChanged Status = "inputs_changed"
	fileChanged   Status = "file_changed"
	recordChanged Status = ReasonRecordChanged
)

// ReasonRecordChanged is the reason of an approval_expired for a change that was
// written, or approved, for a record that someone has altered since.
const ReasonRecordChanged = "record_changed"

// A Binding is all that must stay the same between asking and sending.
type Binding struct {
	Site, Action, Account string
	Inputs                string // a keyed digest
	Definition            string // its hash
	Credential            string // its revision
	File                  string // its SHA-256
	Record                string // a keyed digest of what it replaces; see [Store.CheckRecord]
}

// An Approval is a change, or a batch of them, that a person is asked about.
type Approval struct {
	ID        string          `json:"id,omitempty"`
	Site      string          `json:"site,omitempty"`
	Action    string          `json:"action,omitempty"`
	Account   string          `json:"account,omitempty"`
	Inputs    jsontree.Object `json:"inputs,omitzero"`
	ExpiresAt time.Time       `json:"expires_at,omitzero"`
	Status    Status          `json:"status"`
	// Ended is the status of the call that sent the change. It is empty while a used
	// change is on its way, and stays so if its process dies.
	Ended types.Code `json:"ended,omitempty"`
	// SiteMessage is why the site did not take the change, or the item that ended
	// a batch, if it said. It is redacted, and untrusted.
	SiteMessage string `json:"-"`
	// Reason is what the person said with their answer.
	Reason string `json:"reason,omitempty"`

	// Size is how many changes a batch has, and 0 for any other approval.
	Size int `json:"size,omitempty"`
	// Items are those changes, in the order in which they go. Each has its batch's
	// ID and a review of its own. The batch itself has no Request or Difference.
	Items []Approval `json:"items,omitempty"`
	// Number is an item's place in its batch, counted from 1.
	Number int `json:"number,omitempty"`

	Desc            string  `json:"desc,omitempty"`
	Reclassified    string  `json:"reclassified,omitempty"`
	PreviousOutcome string  `json:"previous_outcome,omitempty"`
	Request         Request `json:"request,omitzero"`

	// Difference is set for a change that has read its form or its record.
	Difference *Difference `json:"difference,omitempty"`
	// Names spells, for any other change, the inputs that are ids or choices.
	Names map[string]string `json:"names,omitempty"`
	// Blind is true for a form that is sent without being read first.
	Blind bool `json:"blind,omitempty"`
	// Unkept names the inputs that a PUT leaves out, and whose present values are not known.
	Unkept []string `json:"unkept,omitempty"`

	// Arguments are what the caller gave, so that the id alone can send the change.
	Arguments jsontree.Object `json:"-"`

	binding Binding
}

// IsBatch reports whether a is for several changes.
func (a *Approval) IsBatch() bool { return a.Size > 0 }

// A Request is what would be sent, less the credential.
type Request struct {
	Steps     []string `json:"steps,omitempty"` // the reads that go first
	Method    string   `json:"method"`
	URL       string   `json:"url"`
	Headers   []string `json:"headers,omitempty"`
	Body      string   `json:"body,omitempty"`
	File      string   `json:"file,omitempty"` // name, size, hash and resolved path
	Anonymous bool     `json:"anonymous,omitempty"`
}

var lapses = map[Status]string{
	Used:          "has been used, and a change is sent only once",
	expired:       "has expired",
	withdrawn:     "was withdrawn when the site's definition or sign-in changed",
	replaced:      "was withdrawn when one of its changes was asked for in another approval",
	inputsChanged: "was for another request, and is now withdrawn",
	recordChanged: "was for a record that has changed on the site since",
	fileChanged:   "was for a file with other contents, and is now withdrawn",
}

// Err returns why a cannot be used, or nil if it can.
func (a *Approval) Err() error {
	details := types.Details{Approval: a.ID}
	switch a.Status {
	case Approved:
		return nil
	case Preparing:
		return types.Errorf(types.ApprovalPending, "the review of approval %s has more records to read", a.ID).
			Fix("call again with that approval to go on; the person cannot answer yet").With(details)
	case Pending:
		details.ExpiresAt = a.ExpiresAt
		return types.Errorf(types.ApprovalPending, "approval %s still waits for an answer", a.ID).
			Fix("ask the person to %s in a terminal, then call again", remedy.Approve(a.ID)).With(details)
	case Rejected:
		message := "the person rejected approval " + a.ID
		details.PersonMessage = a.Reason
		if a.Reason != "" {
			message += ", and said: " + a.Reason
		}
		return types.Errorf(types.ApprovalRejected, "%s", message).
			Fix("do not ask for this change again unless they want it").With(details)
	}
	details.Reason = string(a.Status)
	err := types.Errorf(types.ApprovalExpired, "approval %s %s", a.ID, lapses[a.Status]).With(details)
	if a.Status == Used {
		const next = "to see how it ended, %s; ask for a new approval only if the person wants the change again"
		return err.Fix(next, remedy.Run("audit"))
	}
	if a.Status == recordChanged {
		return err.Fix("read the record again; if the change is still wanted, call without an approval")
	}
	return err.Fix("if the change is still wanted, call without an approval to ask for a new one")
}

// mismatch returns how a lapses if it is offered for b, or "".
func (a *Approval) mismatch(b Binding) Status {
	switch own := a.binding; {
	case own.Site != b.Site || own.Action != b.Action || own.Account != b.Account:
		return inputsChanged
	case own.Definition != b.Definition || own.Credential != b.Credential:
		return withdrawn
	case own.Inputs != b.Inputs:
		return inputsChanged
	case own.File != b.File:
		return fileChanged
	}
	return ""
}
