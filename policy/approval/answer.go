package approval

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

const maxReason = 500

// An Answer is what a person says to an approval.
type Answer struct {
	Yes bool
	// LeaveOut has the numbers of the items that a yes does not cover. To leave out all is to say no.
	LeaveOut []int
	// Reason is passed on to whoever asked.
	Reason string
	// Shown, if set, is the [Approval.Fingerprint] of what the person saw. A yes to
	// anything else fails with conflict, and the approval goes on waiting.
	Shown string
}

// Fingerprint stands for all that a review of a shows. It changes if a warning is
// added meanwhile, as when the same change lands under another approval.
func (a *Approval) Fingerprint() string {
	sum := sha256.Sum256([]byte(a.ID + a.Review() + a.RawRequest()))
	return hex.EncodeToString(sum[:])
}

// Decide records a person's answer, which starts a new [Lifetime]. A no also takes
// back a yes, as far as it has not been used. A second yes can only leave out more.
func (s *Store) Decide(ctx context.Context, id string, answer Answer) (*Approval, error) {
	a, err := s.change(ctx, s.db.SyncedTx, id, func(tx *sql.Tx, a *Approval) error {
		if err := s.loadReview(tx, a); err != nil {
			return err
		}
		if !a.Status.IsOpen() || answer.Yes && a.Status == Preparing {
			return objection{a.Err()}
		}
		if err := answer.check(a); err != nil {
			return objection{err}
		}
		if err := leaveOut(tx, a.ID, answer.LeaveOut); err != nil {
			return err
		}
		switch {
		case !answer.Yes || answer.leavesNothingOf(a):
			a.Status = Rejected
		case a.Status == Approved:
			return nil
		default:
			a.Status = Approved
		}
		a.ExpiresAt, a.Reason = s.deadline(), text.Line(answer.Reason, maxReason)
		return nil
	})
	if err != nil || !a.IsBatch() {
		return a, err
	}
	return s.Get(context.WithoutCancel(ctx), id) // its items have changed too
}

func (answer Answer) check(a *Approval) error {
	for _, number := range answer.LeaveOut {
		if number < 1 || number > a.Size {
			return noSuchItem(strconv.Itoa(number), a.Size)
		}
	}
	if answer.Yes && answer.Shown != "" && answer.Shown != a.Fingerprint() {
		return types.Errorf(types.Conflict, "the review of approval %s has changed since it was shown", a.ID).
			Fix("read it again, and answer that")
	}
	return nil
}

func (answer Answer) leavesNothingOf(a *Approval) bool {
	isKept := func(item Approval) bool {
		return item.Status.IsOpen() && !slices.Contains(answer.LeaveOut, item.Number)
	}
	return a.IsBatch() && !slices.ContainsFunc(a.Items, isKept)
}

// ParseNumbers returns the items of a that a person has named, as in "3, 7-9".
func (a *Approval) ParseNumbers(typed string) ([]int, error) {
	var numbers []int
	for part := range strings.FieldsSeq(strings.NewReplacer(",", " ", ";", " ", "–", "-").Replace(typed)) {
		from, to, isRange := strings.Cut(strings.TrimSuffix(part, "."), "-")
		if !isRange {
			to = from
		}
		first, _ := strconv.Atoi(from) // what is no number is 0, which no item has
		last, _ := strconv.Atoi(to)
		if first < 1 || last < first || last > a.Size {
			return nil, noSuchItem(part, a.Size)
		}
		for number := first; number <= last; number++ {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

func noSuchItem(typed string, size int) error {
	const format = "%q is not among the numbers of this review, 1 to %d"
	return types.Errorf(types.BadRequest, format, text.Line(typed, 40), size).
		Fix("give the numbers that stand before the changes, such as 1 3-5")
}

// IsAnswered reports whether id no longer waits for a person. It writes nothing,
// so it may be asked often.
func (s *Store) IsAnswered(ctx context.Context, id string) (bool, error) {
	var waits bool
	const query = `SELECT EXISTS (SELECT 1 FROM approvals WHERE id = ? AND status = 'pending' AND expires_at > ?)`
	err := s.db.QueryRowContext(ctx, query, ID(id), s.clock.Now().Unix()).Scan(&waits)
	return !waits, s.db.Failure(err)
}
