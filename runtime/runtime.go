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

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/clock"
	"github.com/itda-go/itda/types/store"
)

// A Runtime is an open data directory. It is safe for concurrent use, also
// beside other processes.
type Runtime struct {
	// The parts, for programs that look after sites as package setup does.
	DB        *store.DB
	Sites     *catalog.Catalog
	Net       *net.Client
	Vault     *vault.Vault
	Approvals *approval.Store
	Audit     *audit.Log
	Clock     clock.Clock
	// Recorder, if set, is told of every try; see package kb.
	Recorder types.Recorder

	handles *paging.Handles
	getenv  func(string) string
}

// Open opens the data directory, and creates it if need be.
func Open(config Config) (*Runtime, error) {
	if config.Home == "" {
		return nil, types.Errorf(types.BadRequest, "no data directory was given").Fix("set Config.Home, or use FromEnv")
	}
	if config.Clock == nil {
		config.Clock = clock.System{}
	}
	db, err := store.Open(config.Home)
	if err != nil {
		return nil, err
	}
	r := &Runtime{DB: db, Clock: config.Clock, getenv: config.Secrets.Getenv}
	if err := r.openParts(config); err != nil {
		_ = db.Close()
		return nil, err
	}
	return r, nil
}

func (r *Runtime) openParts(config Config) (err error) {
	if r.Sites, err = catalog.Open(r.DB); err != nil {
		return err
	}
	if r.Net, err = net.Open(r.DB, config.net()); err != nil {
		return err
	}
	if r.Vault, err = vault.Open(r.DB, config.Secrets); err != nil {
		return err
	}
	if r.Approvals, err = approval.Open(r.DB, r.Clock); err != nil {
		return err
	}
	if r.Audit, err = audit.Open(r.DB, r.Clock); err != nil {
		return err
	}
	r.handles, err = paging.Open(r.DB, r.Clock)
	return err
}

// Close releases the database and any kept connections.
func (r *Runtime) Close() error {
	r.Net.Close()
	return r.DB.Close()
}

// Decide records a person's answer to an approval. Call it with yes only after
// showing them its Review, and never on an agent's word.
func (r *Runtime) Decide(ctx context.Context, id string, yes bool) (*approval.Approval, error) {
	a, err := r.Approvals.Decide(ctx, id, yes)
	if err != nil {
		return nil, err
	}
	record := audit.Record{
		Kind: audit.Rejected, Site: a.Site, Action: a.Action, Effect: types.Write, Reclassified: a.Reclassified,
		Account: a.Account, Approval: a.ID, Inputs: a.Inputs.Keys(), Outcome: string(a.Status),
	}
	if yes {
		record.Kind = audit.Approved
	}
	if _, err = r.Audit.Append(ctx, record); err != nil && yes { // a yes that is not in the log does not stand
		_, _ = r.Approvals.Decide(ctx, id, false)
	}
	return a, err
}
