package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

// A review is an approval, or an item of one, as the page words it.
type review struct{ *approval.Approval }

// IsPending reports whether the person can answer r.
func (r review) IsPending() bool { return r.Status == approval.Pending }

// IsAsked reports whether r has no answer yet.
func (r review) IsAsked() bool { return r.IsPending() || r.Status == approval.Preparing }

// Title names what changes.
func (r review) Title() string {
	switch {
	case r.IsBatch():
		return text.Count(r.Size, "change") + " on " + r.Site
	case r.Difference != nil || r.Number > 0:
		return r.Headline()
	}
	return cmp.Or(r.Desc, r.Action)
}

// Parts returns the items of a batch.
func (r review) Parts() []review {
	parts := make([]review, len(r.Items))
	for i := range r.Items {
		parts[i] = review{&r.Items[i]}
	}
	return parts
}

// Destroys reports whether r deletes its record.
func (r review) Destroys() bool { return r.Difference != nil && r.Difference.Deletes }

// Changed returns the fields that get another value.
func (r review) Changed() []approval.Field {
	return slices.DeleteFunc(slices.Clone(r.Fields()), approval.Field.IsSame)
}

// Unchanged returns those that are set to what they hold.
func (r review) Unchanged() []approval.Field {
	return slices.DeleteFunc(slices.Clone(r.Fields()), func(f approval.Field) bool { return !f.IsSame() })
}

// Compares reports whether there is an old value to show.
func (r review) Compares() bool {
	return slices.ContainsFunc(r.Changed(), func(f approval.Field) bool { return f.Replaces })
}

// An ending says where an answered change stands.
type ending struct{ Tone, Label, Detail string }

// Ending returns r's.
func (r review) Ending() ending {
	if r.Begun() {
		return r.progress()
	}
	switch r.Status {
	case approval.Approved:
		return ending{quiet, "Approved", "It is sent when the agent calls again, or at once if the agent is waiting."}
	case approval.Rejected:
		return ending{quiet, "Rejected", "Nothing was sent."}
	case approval.LeftOut:
		return ending{quiet, "Left out", ""}
	case approval.Void:
		return ending{quiet, "Not sent", ""}
	case approval.Used:
		return outcome(r.Ended)
	}
	why := strings.Replace(types.AsError(r.Err()).Message, "approval "+r.ID, "it", 1)
	return ending{quiet, "Lapsed", sentence(why) + " Nothing was sent."}
}

func outcome(ended types.Code) ending {
	switch ended {
	case "":
		return ending{caution, "Sending", "If this does not end, the change may have landed: look at the site."}
	case types.OK:
		return ending{good, "Done", "The site accepted it."}
	case types.OutcomeUnknown:
		return ending{caution, "Outcome unknown", "It may have landed. Look at the site before it is sent again."}
	case types.SiteRejected, types.APIDenied:
		return ending{bad, "Refused", "The site refused it. The agent has been told."}
	}
	return ending{bad, "Failed", "It ended as “" + plain(ended) + "”. The agent has been told why."}
}

// Begun reports whether r is a batch of which an item has been sent.
func (r review) Begun() bool {
	return slices.ContainsFunc(r.Items, func(item approval.Approval) bool { return item.Status == approval.Used })
}

// progress sums up a batch that has begun. It stands as its first item that is not done does.
func (r review) progress() ending {
	done := 0
	var undone []review
	for _, item := range r.Parts() {
		if item.Ended == types.OK {
			done++
		} else if item.Status != approval.LeftOut {
			undone = append(undone, item)
		}
	}
	e := ending{good, "Done", fmt.Sprintf("The site accepted %d of %d.", done, r.Size)}
	switch {
	case undone == nil:
	case undone[0].Status == approval.Used:
		stands := undone[0].Ending()
		e.Tone, e.Label = stands.Tone, stands.Label
		e.Detail += fmt.Sprintf(" Number %d: %s", undone[0].Number, stands.Detail)
	case r.Status == approval.Approved:
		e.Tone, e.Label = quiet, "Under way"
	default:
		e.Tone, e.Label = caution, "Stopped"
	}
	return e
}
