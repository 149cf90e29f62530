package types

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/itda-go/itda/types/remedy"
)

// An Error is a failure that the caller can act on. Programs branch on Code.
// Message and Remedy are for people, and neither repeats a site's words.
type Error struct {
	Code    Code   `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Steps are those that Remedy names, for an interface that words them its own way.
	Steps []remedy.Step `json:"-"`
	Details

	cause error
}

// Details are the facts that go with some codes.
type Details struct {
	UpstreamStatus int      `json:"upstream_status,omitempty"` // the HTTP status of a refusal
	UpstreamOrigin string   `json:"upstream_origin,omitempty"` // who asked for a wait
	RetryAfter     int      `json:"retry_after,omitempty"`     // seconds
	ProviderReason string   `json:"provider_reason,omitempty"` // one of a few known words
	Paused         *bool    `json:"paused,omitempty"`
	Sent           *bool    `json:"sent,omitempty"`      // false for a change that never left
	Preflight      string   `json:"preflight,omitempty"` // the step that failed
	Inputs         []string `json:"inputs,omitempty"`    // the inputs that a rejection names
	// SiteMessage is the site's own reason for a rejection: redacted, short and untrusted.
	SiteMessage string `json:"site_message,omitempty"`

	Approval        string        `json:"approval,omitempty"`
	ExpiresAt       time.Time     `json:"expires_at,omitzero"`
	Reclassified    string        `json:"reclassified,omitempty"` // why a declared read is a change
	PreviousOutcome string        `json:"previous_outcome,omitempty"`
	Reason          string        `json:"reason,omitempty"`
	OutcomeCheck    *OutcomeCheck `json:"outcome_check,omitempty"`
	PersonMessage   string        `json:"person_message,omitempty"` // what the person said with their answer

	// Data says how each item of a call with each stands, as a result's data would.
	Data json.RawMessage `json:"data,omitempty"`
	Meta Unfinished      `json:"meta,omitzero"`

	Seq    int64     `json:"seq,omitempty"` // the first bad audit record
	Issues []Problem `json:"issues,omitempty"`
}

// Unfinished says how many items a call with each has left for the next call.
type Unfinished struct {
	Remaining int `json:"remaining"`
}

// An OutcomeCheck is what a read showed of a change.
type OutcomeCheck struct {
	Read   string `json:"read"`
	Result string `json:"result"` // Landed, NotLanded or Undecided
}

// The results of an [OutcomeCheck].
const (
	Landed    = "landed"
	NotLanded = "not_found"
	Undecided = "unknown"
)

// Errorf starts an Error; finish it with [Error.Fix]. A %w operand is its cause.
func Errorf(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Fix sets the remedy and returns e. Give each command in it as a [remedy.Step].
func (e *Error) Fix(format string, args ...any) *Error {
	e.Remedy = fmt.Sprintf(format, args...)
	e.Steps = nil
	for _, arg := range args {
		if step, ok := arg.(remedy.Step); ok {
			e.Steps = append(e.Steps, step)
		}
	}
	return e
}

// With sets the details and returns e.
func (e *Error) With(d Details) *Error {
	e.Details = d
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// AsError returns the Error in err's chain, or makes one of err. It returns
// nil for nil.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok || err == nil {
		return e
	}
	switch {
	case errors.Is(err, context.Canceled):
		return Errorf(RequestFailed, "interrupted: %w", err).Fix("run it again")
	case errors.Is(err, context.DeadlineExceeded):
		return Errorf(Timeout, "out of time: %w", err).Fix("try again later")
	}
	return Errorf(Internal, "%w", err).Fix("%s", remedy.Run("doctor"))
}

// CodeOf returns err's code, and [OK] for nil.
func CodeOf(err error) Code {
	if err == nil {
		return OK
	}
	return AsError(err).Code
}

// A Problem is one fault in a definition.
type Problem struct {
	Code   Code   `json:"code"`
	Field  string `json:"field"` // such as operations[2].query.page
	Detail string `json:"detail"`
	Line   int    `json:"line,omitempty"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Field + ": " + p.Detail
	}
	return fmt.Sprintf("%s: %s (line %d)", p.Field, p.Detail, p.Line)
}

// Invalid reports problems as one error, in file order. It returns nil when
// there are none.
func Invalid(problems []Problem) error {
	if len(problems) == 0 {
		return nil
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	message := problems[0].String()
	if more := len(problems) - 1; more > 0 {
		message += fmt.Sprintf(", and %d more", more)
	}
	return Errorf(DataInvalid, "the definition is not valid: %s", message).
		Fix("edit it, and %s until that finds no problem", remedy.Run("spec validate").Blank("file")).
		With(Details{Issues: problems})
}
