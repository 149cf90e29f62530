//go:build linux

package cli_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/itda-go/itda/policy/approval"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/types"
)

// A killPoint is a moment in a change that can be seen from outside the
// process. The kill follows it by a seeded delay.
type killPoint struct {
	moment, action string
	within         time.Duration
}

var killPoints = []killPoint{
	{"asking", "post", 20 * time.Millisecond},
	{"starting", "post", 2 * time.Millisecond}, // early enough on the fastest machine
	{"starting", "post", 40 * time.Millisecond},
	{"counting", "post-form", 10 * time.Millisecond},
	{"preflight", "post-form", 10 * time.Millisecond},
	{"connecting", "post", 2 * time.Millisecond},
	{"connecting", "post", 20 * time.Millisecond},
	{"spending", "post", 0},
	{"logging", "post", 0},
	{"logging", "post", 2 * time.Millisecond},
	{"sending", "post", 0},
	{"waiting", "post", time.Millisecond},
	{"waiting", "post", 5 * time.Millisecond},
	{"settling", "post", 0},
	{"confirming", "post-form", 2 * time.Millisecond},
}

// How far a killed process had come, judged by what it left.
const (
	diedAsking     = "1 asking, not approved"
	diedEarly      = "2 approved, before connecting"
	diedConnected  = "3 connected, approval unspent"
	diedSpent      = "4 approval spent, not logged"
	diedLogged     = "5 logged, not received"
	diedUnrecorded = "6 received, outcome not logged"
	diedSettled    = "7 outcome logged"
)

// TestSlowAKilledChangeIsNeverLostOrRepeated works in several data directories at
// once, and in each of them one process at a time, so that every kill leaves the
// database to be recovered by the next command.
func TestSlowAKilledChangeIsNeverLostOrRepeated(t *testing.T) {
	t.Parallel()
	const lanes, triesEach = 14, 60
	killsEach := 16
	if testing.Short() {
		killsEach = 4
	}
	trust := trustLoopback(t)
	var mu sync.Mutex
	var running sync.WaitGroup
	spread := map[string]int{}
	for lane := range lanes {
		running.Go(func() {
			t.Run(fmt.Sprint("seed ", lane), func(t *testing.T) {
				h, random := newFaultHome(t, t.TempDir(), trust...), rand.New(rand.NewPCG(uint64(lane), 0))
				for try, kills := 0, 0; kills < killsEach; try++ {
					if try == triesEach {
						t.Fatalf("only %d of %d processes were still running when killed", kills, try)
					}
					k := newKill(h, fmt.Sprint("site-", try), killPoints[(lane+try)%len(killPoints)], random)
					if step := k.carryOut(); k.struck {
						kills++
						mu.Lock()
						spread[step]++
						mu.Unlock()
					}
				}
			})
		})
	}
	running.Wait()
	for _, step := range slices.Sorted(maps.Keys(spread)) {
		t.Logf("%3d kills: %s", spread[step], step)
	}
	for _, step := range []string{diedAsking, diedEarly, diedConnected, diedSpent, diedUnrecorded} {
		if spread[step] == 0 {
			t.Errorf("no kill came at the step %q", step)
		}
	}
}

// trustLoopback returns the settings under which a process trusts a shakySite,
// and spends no time on the system's authorities.
func trustLoopback(t *testing.T) []string {
	site := newShakySite("HTTP/2", "", func(string) {})
	defer site.Close()
	dir := t.TempDir()
	file := filepath.Join(dir, "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{"ITDA_CA_FILE=" + file, "SSL_CERT_FILE=" + os.DevNull, "SSL_CERT_DIR=" + os.DevNull}
}

// A kill is one change, to a site on a port of its own, in a process that is killed.
type kill struct {
	*faultHome
	killPoint
	name, protocol string
	delay          time.Duration
	site           *shakySite
	now            chan struct{} // closed at the moment
	reach          func()
	approval       string
	struck         bool // the process had not ended by itself
}

func newKill(h *faultHome, name string, at killPoint, random *rand.Rand) *kill {
	k := &kill{faultHome: h, killPoint: at, name: name, now: make(chan struct{})}
	k.protocol, k.delay = shakyProtocols[random.IntN(len(shakyProtocols))], time.Duration(random.Int64N(int64(at.within)+1))
	k.reach = sync.OnceFunc(func() { close(k.now) })
	k.site = newShakySite(k.protocol, shakyFaults[random.IntN(len(shakyFaults))], func(moment string) {
		if moment == at.moment || moment == "confirming" {
			k.reach()
		}
	})
	return k
}

func (k *kill) errorf(format string, args ...any) {
	k.Helper()
	k.Errorf("%s, %s, a site that %s, killed %v after %s: %s", k.name, k.protocol, k.site.fault, k.delay, k.moment, fmt.Sprintf(format, args...))
}

// carryOut returns the step that the process died at.
func (k *kill) carryOut() (step string) {
	defer k.site.Close()
	k.install(fmt.Sprintf(shakySpec, k.name, k.site.URL))
	call := []string{"call", k.name + "." + k.action, "--title", "Lunch", "--json"}
	if k.moment == "asking" {
		k.strike(call)
		pending := k.expect(types.ApprovalRequired, call...).failure().Approval
		k.expect(types.ApprovalPending, append(call, "--approval", pending)...)
		if k.site.connections.Load() > 0 {
			k.errorf("the site was reached without an approval")
		}
		return diedAsking
	}
	var sending []string
	k.approval, sending = k.approved(call...)
	k.strike(sending)
	connected, spent := k.site.connections.Load() > 0, k.isSpent()
	intent, outcome := k.logged()

	// A client that saw its process die will try the same call again.
	k.site.mended.Store(true)
	if !spent {
		k.expect(types.OK, sending...)
	} else if e := k.expect(types.ApprovalExpired, sending...).failure(); e.Reason != "used" {
		k.errorf("the spent approval is refused as %q", e.Reason)
	}
	k.expect(types.OK, "call", k.name+".list")
	k.expect(types.OK, "audit", "--verify")
	k.site.Close() // so that the counts are final
	k.checkRecord(call, spent)

	switch {
	case !connected:
		return diedEarly
	case !spent:
		return diedConnected
	case intent == nil:
		return diedSpent
	case outcome != nil:
		return diedSettled
	case k.site.received.Load() == 0:
		return diedLogged
	}
	return diedUnrecorded
}

// checkRecord compares what itda says with what the site received.
func (k *kill) checkRecord(call []string, spentBeforeDying bool) {
	received := k.site.received.Load()
	intent, outcome := k.logged()
	switch {
	case received > 1, received == 0 && !spentBeforeDying:
		k.errorf("the site received the change %d times", received)
	case (k.site.protocols.Load() == 1<<2) != (k.protocol == "HTTP/2"):
		k.errorf("another protocol was spoken")
	case received == 0:
	case intent == nil:
		k.errorf("the site received a change that is not in the log")
	case k.expect(types.ApprovalRequired, call...).failure().PreviousOutcome == "":
		k.errorf("asking again does not warn of the change before")
	case outcome == nil:
		doctor := k.run("", "doctor", "--json")
		if intent.Outcome != audit.Unknown || !strings.Contains(doctor.stdout, k.name+"."+k.action+" was started") || doctor.exit != 0 {
			k.errorf("audit shows the change as %s, and doctor says %s", intent.Outcome, doctor.stdout)
		}
	case (outcome.Outcome == string(types.OK)) != (k.site.answered.Load() == 1), outcome.Sent != nil:
		k.errorf("the log says %+v", outcome)
	}
}

// strike runs a command and kills it at the moment.
func (k *kill) strike(args []string) {
	due := k.due()
	if k.moment == "spending" { // the process then waits between spending and logging
		lock := flock.New(k.path("locks/audit.lock"))
		k.must(lock.Lock())
		defer lock.Close()
	}
	cmd := k.process(args...)
	k.must(cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState says how
		close(ended)
	}()
	poll := time.NewTicker(200 * time.Microsecond)
	defer poll.Stop()
	for {
		select {
		case <-poll.C:
			if due() {
				k.reach()
			}
			continue
		case <-k.now:
			time.Sleep(k.delay)
			_ = cmd.Process.Kill() // it may have ended
			<-ended
		case <-ended:
		}
		k.struck = cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
		return
	}
}

// due returns the test for a moment that the site cannot see.
func (k *kill) due() func() bool {
	size := k.size(audit.FileName)
	logged := func() bool { return k.size(audit.FileName) > size }
	switch k.moment {
	case "asking", "starting":
		return func() bool { return true }
	case "spending":
		return func() bool { return k.site.connections.Load() > 0 && k.isSpent() }
	case "logging":
		return logged
	case "settling":
		return func() bool {
			data, _ := os.ReadFile(k.path(audit.FileName)) // until it is there, nothing is due
			return logged() && strings.Contains(string(data[min(int(size), len(data)):]), `"settles"`)
		}
	}
	return func() bool { return false }
}

func (k *kill) isSpent() bool {
	r := k.open()
	defer r.Close()
	a, err := r.Approvals.Get(k.Context(), k.approval)
	k.must(err)
	return a.Status == approval.Used
}

// logged returns the change's two records as `itda audit` shows them, or nil.
func (k *kill) logged() (intent, outcome *audit.Record) {
	var records []*audit.Record
	k.must(json.Unmarshal([]byte(k.expect(types.OK, "audit", "--site", k.name, "--json").stdout), &records))
	for _, r := range records {
		if r.Kind == audit.ChangeStarted && intent != nil {
			k.errorf("the change was started twice")
		} else if r.Kind == audit.ChangeStarted {
			intent = r
		} else if intent != nil && r.Settles == intent.Seq {
			outcome = r
		}
	}
	return intent, outcome
}
