package types

// A Code names a kind of failure. It is the "status" of JSON output.
type Code string

// The codes, grouped by exit status.
const (
	OK Code = "ok"
	// InProgress is no failure: the work goes on, and the same call again waits for it.
	InProgress Code = "in_progress"

	Internal      Code = "internal"
	Conflict      Code = "conflict"
	AuditTampered Code = "audit_tampered"

	BadRequest        Code = "bad_request"
	DataInvalid       Code = "data_invalid"
	BadURL            Code = "bad_url"
	NotFound          Code = "not_found"
	EffectChanged     Code = "effect_changed"
	EffectUnknown     Code = "effect_unknown"
	NeedsRecording    Code = "needs_recording"
	SiteExists        Code = "site_exists"
	NothingWorks      Code = "nothing_works"
	Declined          Code = "declined"
	Unanswered        Code = "unanswered"
	NeedsConfirmation Code = "needs_confirmation"
	SessionUnknown    Code = "session_unknown"
	BudgetExhausted   Code = "budget_exhausted"
	RoundLimit        Code = "round_limit"
	NoActions         Code = "no_actions"

	AuthRequired        Code = "auth_required"
	IdentityUnavailable Code = "identity_unavailable"

	ResponseMismatch Code = "response_mismatch"
	QueryFailed      Code = "query_failed"
	WrongMediaType   Code = "wrong_media_type"
	PartialAnswer    Code = "partial_answer"
	EmptyAnswer      Code = "empty_answer"

	BlockedBySite Code = "blocked_by_site"
	UnsafeTarget  Code = "unsafe_target"
	LocalTarget   Code = "local_target"

	SiteRateLimited Code = "site_rate_limited"

	APIDenied    Code = "api_denied"
	SiteRejected Code = "site_rejected"

	ApprovalRequired Code = "approval_required"
	ApprovalPending  Code = "approval_pending"

	ApprovalExpired  Code = "approval_expired"
	ApprovalRejected Code = "approval_rejected"

	OutcomeUnknown Code = "action_outcome_unknown"

	PaginationInvalid Code = "pagination_invalid"
	PaginationExpired Code = "pagination_expired"

	RequestFailed    Code = "request_failed"
	Timeout          Code = "timeout"
	TooLarge         Code = "too_large"
	RequestLeaseLost Code = "request_lease_lost"
)

// Exit returns the exit status of a command that ends with c.
func (c Code) Exit() int {
	switch c {
	case OK, InProgress:
		return 0
	case BadRequest, DataInvalid, BadURL, NotFound, EffectChanged, EffectUnknown,
		NeedsRecording, SiteExists, NothingWorks, Declined, Unanswered, NeedsConfirmation,
		SessionUnknown, BudgetExhausted, RoundLimit, NoActions:
		return 2
	case AuthRequired, IdentityUnavailable:
		return 10
	case ResponseMismatch, QueryFailed, WrongMediaType, PartialAnswer, EmptyAnswer:
		return 11
	case BlockedBySite, UnsafeTarget, LocalTarget:
		return 12
	case SiteRateLimited:
		return 13
	case APIDenied, SiteRejected:
		return 14
	case ApprovalRequired, ApprovalPending:
		return 20
	case ApprovalExpired, ApprovalRejected:
		return 21
	case OutcomeUnknown:
		return 22
	case PaginationInvalid, PaginationExpired:
		return 23
	case RequestFailed, Timeout, TooLarge, RequestLeaseLost:
		return 30
	}
	return 1
}
