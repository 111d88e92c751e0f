package install

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"sessionhealth/config"
	"sessionhealth/internal/host/files"
	"sessionhealth/internal/plumbing/jsonfile"
	"sessionhealth/internal/untrusted"
)

// stopMargin is the time, in seconds, that a Stop hook needs besides its wait for a second opinion.
const stopMargin = 5

func stopSeconds(o config.SecondOpinion) int { return int(math.Ceil(o.WaitSeconds)) + stopMargin }

func (i *Installer) ownFile() string {
	return filepath.Join(i.Settings.Dirs.Claude, files.Name+".json")
}

// ownOpinion returns the person's own settings, whatever this project's files turn off.
func (i *Installer) ownOpinion() config.SecondOpinion {
	return config.Load(cmp.Or(i.Settings.Dirs.Home, i.Folder), i.Getenv, nil).SecondOpinion
}

// settleOpinion offers the second opinion if there is someone to ask, and gives the Stop hook room
// for it if it is to be on.
func (i *Installer) settleOpinion(o Options, hosts []files.Setup) Options {
	own := i.ownOpinion()
	if o.SecondOpinion == nil && !own.Enabled && o.Ask != nil && o.Ask(opinionTerms(own, hosts)+"\nTurn the second opinion on?") {
		o.SecondOpinion = new(true)
	}
	if o.SecondOpinion != nil {
		own.Enabled = *o.SecondOpinion
	}
	if own.Enabled {
		o.StopSeconds = stopSeconds(own)
	}
	return o
}

// opinionTerms says what the second opinion costs, and what it sends where.
func opinionTerms(o config.SecondOpinion, hosts []files.Setup) string {
	lines := []string{
		fmt.Sprintf("With the second opinion, a model reads each finished turn and tells you if the work looks unverified, off your request or stuck. The end of a turn waits up to %g seconds for it.", o.WaitSeconds),
		fmt.Sprintf("Cost: about 2%% of a session at list price, from your own plan or key. It stops for the day at $%g or %d requests.", o.DailyUSD, o.DailyRequests),
	}
	sent := "Sent: a digest of the recent turns (your prompts, the agent's replies, its commands and the ends of their output), with the secrets that session-health recognises masked. "
	if len(o.Command) > 0 {
		return strings.Join(append(lines, sent+"It goes to your own command, "+untrusted.Path(o.Command[0], 200)+"."), "\n")
	}
	lines = append(lines, sent+"It goes to the provider that the session already uses, through your own client and login.")
	for _, setup := range hosts {
		if caveat := setup.About().OpinionCaveat; caveat != "" {
			lines = append(lines, caveat)
		}
		if setup.About().NeedsCommand {
			lines = append(lines, setup.About().Title+" hides its provider and key from hooks, so its sessions get no second opinion until you set second_opinion.command.")
		}
	}
	return strings.Join(lines, "\n")
}

// switchOpinion sets second_opinion.enabled in the person's own file, and leaves the rest as they typed it.
func (i *Installer) switchOpinion(j *files.Job, on bool) {
	path := i.ownFile()
	text, encoding := j.Text(path)
	doc, err := jsonfile.Parse(path, []byte(text), jsonfile.Lenient)
	if j.Fail(err); err != nil || i.ownOpinion().Enabled == on {
		return
	}
	root := doc.Root()
	key := keyAsTyped(root, "second_opinion")
	if !root.Get(key).IsObject() {
		root.Set(key, struct{}{})
	}
	root.Get(key).Set(keyAsTyped(root.Get(key), "enabled"), on)
	j.Put(path, encoding.Encode(doc.Bytes()))
}

// keyAsTyped returns the spelling that an object already has for a key of the settings.
func keyAsTyped(object jsonfile.Node, key string) string {
	bare := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	for _, m := range object.Members() {
		if strings.EqualFold(bare(m.Key), bare(key)) {
			key = m.Key
		}
	}
	return key
}

// opinionNotes tell a person who gave the flag what they were not asked.
func (i *Installer) opinionNotes(o Options, wasOffered bool, hosts []files.Setup) (notes []string) {
	switch {
	case o.SecondOpinion == nil:
		return nil
	case !*o.SecondOpinion:
		return []string{"The second opinion is off."}
	case !wasOffered:
		notes = append(notes, opinionTerms(i.ownOpinion(), hosts))
	}
	if i.Settings.SecondOpinion.OffInProject {
		notes = append(notes, "This project's settings turn the second opinion off here.")
	}
	// With other flags, the command would also install in another place.
	same := "--host " + cmp.Or(o.Host, HostNames()[0])
	if o.Scope != "" {
		same += " --scope " + o.Scope
	}
	return append(notes, "To turn the second opinion off, run `session-health install "+same+" --second-opinion=false`.")
}

// checkOpinionWait finds a host that cannot be asked, and a Stop hook that would be ended before the answer comes.
func (d *doctor) checkOpinionWait() {
	o := d.Settings.SecondOpinion
	if !o.Enabled {
		return
	}
	for _, r := range d.registered {
		if host := about(r.Host); host.NeedsCommand && len(o.Command) == 0 {
			d.Add(files.StatusWarn, "second opinion", "set second_opinion.command in "+d.ownFile()+" to a program that asks a model",
				"%s hides its provider and key from hooks, so its sessions get no second opinion without a command", host.Title)
		}
		if r.StopSeconds == 0 || r.StopSeconds >= stopSeconds(o) {
			continue
		}
		fix := "run " + r.Reinstall + " again"
		if trust := about(r.Host).Trust; trust != "" {
			fix += ", and " + trust
		}
		d.Add(files.StatusWarn, "second opinion", fix, "the Stop hook (%s) may run for %d seconds, too few to wait %g for an answer, so it may be shown only at the next prompt",
			&r, r.StopSeconds, o.WaitSeconds)
	}
}
