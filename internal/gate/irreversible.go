package gate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"deskbot/internal/action"
	"deskbot/internal/desktop"
	"deskbot/internal/vocab"
)

// irreversible names what cannot be taken back.
const irreversible vocab.Set = "delete del remove erase wipe destroy discard purge trash uninstall drop overwrite pay payment " +
	"purchase buy checkout check-out placeorder place-order transfer withdraw refund send submit publish post approve void " +
	"删除 刪除 移除 清除 清空 销毁 銷毀 作废 作廢 格式化 卸载 卸載 覆盖 覆蓋 回收站 注销 註銷 " +
	"支付 付款 付费 付費 缴费 繳費 购买 購買 下单 下單 结账 結帳 结算 結算 转账 轉帳 轉賬 汇款 匯款 提现 提現 退款 " +
	"发送 發送 傳送 发布 發布 發佈 群发 提交 过账 過帳 审核 審核 批准 红冲 冲销"

// warning says why a write needs an answer of its own even in an approved program, or returns "".
func warning(intent action.Intent, typed Typed) string {
	names := slices.Clone(intent.Choice)
	control, w := intent.Control, intent.Window
	editing := control != nil && (control.Role == desktop.RoleTextBox || control.Role == desktop.RoleDocument)
	if intent.Text == "" && (intent.Point != nil && !editing || holds(intent.Keys, desktop.Enter) ||
		holds(intent.Keys, desktop.Space) && !editing) {
		if control != nil && !editing {
			names = append(names, control.Name)
		}
		if w != nil && w.Kind == desktop.KindDialog { // "Yes" in a box called "Confirm delete"
			names = append(names, w.Title)
		}
	}
	if intent.Drop != nil && intent.Drop.Control != nil {
		names = append(names, intent.Drop.Control.Name)
	}
	if at := slices.IndexFunc(names, isIrreversible); at >= 0 {
		return fmt.Sprintf("%q may do what cannot be taken back", names[at])
	}
	switch {
	case inTerminal(intent) && typed.runsUnseen(intent):
		return "it runs a command that deskbot did not see being typed"
	case holds(intent.Keys, desktop.Delete) && !editing:
		return "the delete key may remove what is selected"
	}
	return ""
}

// isIrreversible looks at the letters alone, since vocab takes "Delete2" or "pay.png" for a code and not for a word.
func isIrreversible(name string) bool {
	words := strings.FieldsFunc(fold(name), func(r rune) bool { return !unicode.IsLetter(r) && r != '&' && r != '_' })
	return irreversible.In(strings.Join(words, " "))
}
