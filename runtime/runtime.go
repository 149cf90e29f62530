// Package runtime calls the actions of installed sites.
//
// Get a [Config] from [FromEnv], [Open] it, and [Runtime.Call] an action. The
// itda command and its MCP server do just that, so a program that embeds itda
// shares their sites, pace, approvals and log, and is held to the same rules: a
// read runs at once, and a change waits until a person has run `itda approve`.
//
// It links no browser, keyring or MCP code; a [Config] can bring in the first two.
package runtime

import (
	"context"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

// A Runtime is an open data directory. It is safe for concurrent use, also
// beside other processes.
type Runtime struct{ parts *Parts }

// Open opens the data directory, and creates it if need be.
func Open(config Config) (*Runtime, error) {
	parts, err := OpenParts(config)
	if err != nil {
		return nil, err
	}
	return parts.Runtime(), nil
}

// Close releases the database and any kept connections.
func (r *Runtime) Close() error { return r.parts.Close() }

// Approval returns the request for approval with this id, and its review.
func (r *Runtime) Approval(ctx context.Context, id string) (*approval.Approval, error) {
	return r.parts.Approvals.Get(ctx, id)
}

// Approvals lists the requests for approval that are still open.
func (r *Runtime) Approvals(ctx context.Context) ([]approval.Approval, error) {
	return r.parts.Approvals.List(ctx)
}

// AuditLog returns the log of calls, for reading.
func (r *Runtime) AuditLog() audit.Reader { return r.parts.Audit }

// Decide is [Runtime.Answer] for a plain yes or no.
func (r *Runtime) Decide(ctx context.Context, id string, yes bool) (*approval.Approval, error) {
	return r.Answer(ctx, id, approval.Answer{Yes: yes})
}

// Answer records a person's answer to an approval. Give a yes only after showing
// them its Review, and never on an agent's word.
func (r *Runtime) Answer(ctx context.Context, id string, answer approval.Answer) (*approval.Approval, error) {
	a, err := r.parts.Approvals.Decide(ctx, id, answer)
	if err != nil {
		return nil, err
	}
	record := audit.Record{
		Kind: audit.Rejected, Site: a.Site, Action: a.Action, Effect: types.Write, Reclassified: a.Reclassified,
		Account: a.Account, Approval: a.ID, Inputs: a.Inputs.Keys(), Outcome: string(a.Status),
	}
	if a.Status != approval.Rejected {
		record.Kind = audit.Approved
	}
	for _, item := range a.Items {
		if item.Status == approval.LeftOut {
			record.LeftOut = append(record.LeftOut, item.Number)
		}
	}
	_, err = r.parts.Audit.Append(ctx, record)
	if err != nil && record.Kind == audit.Approved { // a yes that is not in the log does not stand
		_, _ = r.parts.Approvals.Decide(ctx, id, approval.Answer{})
	}
	return a, err
}
