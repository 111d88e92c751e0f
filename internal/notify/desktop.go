package notify

import "strings"

// toastScript shows a toast under PowerShell's own name, since Windows drops one from a program that
// is not registered.
const toastScript = `$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$x = $m::GetTemplateContent('ToastText02'); $t = $x.GetElementsByTagName('text'); ` +
	`$t.Item(0).InnerText = $env:NOTICE_TITLE; $t.Item(1).InnerText = $env:NOTICE_TEXT; ` +
	`$m::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show([Windows.UI.Notifications.ToastNotification]::new($x))`

// desktopProgram returns the system's own program for a notice. The texts are never part of a script.
func desktopProgram(system, title, text string) program {
	switch system {
	case "darwin":
		return program{
			argv: []string{"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", "--", title, text},
			hint: "allow notifications from Script Editor in System Settings",
		}
	case "windows":
		return program{
			argv: []string{"powershell", "-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden", "-Command", toastScript},
			env:  []string{"NOTICE_TITLE=" + title, "NOTICE_TEXT=" + text},
			hint: "allow notifications from Windows PowerShell in Settings",
		}
	}
	// notify-send reads backslash escapes in the body, and the service reads markup.
	body := strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	return program{
		argv: []string{"notify-send", "--app-name=session-health", "--", title, body},
		hint: "it needs notify-send (in libnotify-bin or libnotify) and a desktop session; elsewhere, use notify_command",
	}
}
