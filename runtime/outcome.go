package runtime

import (
	"bytes"
	"context"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/runtime/internal/paging"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/shape"
	"github.com/itda-go/itda/types/spec"
)

// outcome reads the site's 2xx, 302 or 303 answer to a change.
func (c *call) outcome(resp *net.Response, isGraphQL bool) (jsontree.Value, error) {
	answer := extract.New(resp.URL, resp.Header, resp.Body)
	if resp.Status/100 == 3 {
		location := ""
		if target := resp.Location(); target != nil {
			location = target.String()
		}
		return jsontree.Object{{Key: "location", Value: jsontree.String(location)}}, nil
	}
	data, err := c.check(resp, answer, isGraphQL)
	switch code := types.CodeOf(err); {
	case code != types.OK && code != types.ResponseMismatch && code != types.QueryFailed && code != types.TooLarge:
		return nil, err
	case c.op.Response != nil && c.op.Response.Redirects:
		return nil, types.Errorf(types.SiteRejected, "the site showed the form again instead of accepting it").Fix("check the inputs, then ask for a new approval")
	case err == nil, code == types.ResponseMismatch && c.op.Format() == "":
		return data, nil
	}
	return nil, net.OutcomeUnknown(err)
}

// settle asks the confirm read where that helps, and notes how the change ended.
func (c *call) settle(ctx context.Context, before *sighting, result *Result, err error) (*Result, error) {
	outcome := ""
	switch types.CodeOf(err) {
	case types.OK:
		if outcome = types.Landed; c.subject() != "" && c.op.Confirm.Always {
			c.record.OutcomeCheck = c.confirm(ctx, before)
			result.Meta.OutcomeCheck = c.record.OutcomeCheck
		}
	case types.OutcomeUnknown:
		if outcome = types.Undecided; c.subject() != "" {
			c.record.OutcomeCheck = c.confirm(ctx, before)
			err = withOutcomeCheck(types.AsError(err), c.record.OutcomeCheck)
		}
	}
	if check := c.record.OutcomeCheck; check != nil && check.Result == types.Landed {
		outcome = types.Landed
	} else if check != nil && check.Result == types.NotLanded {
		outcome = types.Undecided // a slow site may still show it, so the warning stays
	}
	// If this fails, the next review says "may have landed", which is true.
	_ = c.Approvals.Settle(context.WithoutCancel(ctx), c.req.Approval, outcome)
	return result, err
}

// conclude says how a change ended, from what SendOnce returned for it.
func (c *call) conclude(ctx context.Context, sent *net.Request, isGraphQL bool, resp *net.Response, err error) (*Result, error) {
	if err == nil && resp.Status/100 == 2 && c.op.Format() == spec.FormatFile { // a download that counts as a change
		result, err := c.save(resp, bytes.NewReader(resp.Body))
		if err != nil {
			err = net.OutcomeUnknown(err)
		}
		return result, c.answered(resp, err)
	}
	var data jsontree.Value
	if err == nil {
		data, err = c.outcome(resp, isGraphQL)
	}
	if err = c.answered(resp, err); err != nil {
		return nil, err
	}
	_, pointer, _ := shape.Records(data)
	return c.present(context.WithoutCancel(ctx), data, pointer, paging.Rest{})
}
