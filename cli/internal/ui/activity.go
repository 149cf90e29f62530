package ui

import (
	"net/http"
	"slices"

	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

const shownRecords = 200

// activity is the end of the audit log.
type activity struct {
	Site      string // the only one shown, if not empty
	Sites     []string
	Records   []audit.Record // newest first
	Unsettled []audit.Record // however old
	Verified  int64          // how many records the chain has, if it holds
	Broken    *types.Error
}

// IsCut reports whether the log may have older records.
func (a activity) IsCut() bool { return len(a.Records) == shownRecords }

func (s *Server) activityPage(r *http.Request) (page, error) {
	ctx, log := r.Context(), s.Manager.Runtime().AuditLog()
	a := activity{Site: r.FormValue("site"), Sites: s.Manager.Sites().Names()}
	var err error
	if a.Records, err = log.Last(ctx, a.Site, shownRecords); err != nil {
		return page{}, err
	}
	if a.Unsettled, err = log.Unsettled(ctx, shownRecords); err != nil {
		return page{}, err
	}
	a.Unsettled = slices.DeleteFunc(a.Unsettled, func(r audit.Record) bool { return a.Site != "" && r.Site != a.Site })
	slices.Reverse(a.Records)
	slices.Reverse(a.Unsettled)
	a.Verified, err = log.Verify(ctx)
	a.Broken = types.AsError(err)
	return page{"activity", inActivity, inActivity, a}, nil
}
