package guide

import "deskbot/internal/vocab"

// What the words of a task suggest.
const (
	// joining begins a clause, and sequencing one that comes after those before it.
	joining    vocab.Set = sequencing + " but so without 但"
	sequencing vocab.Set = "and then also afterwards finally 然后 并且 并 接着 最后 之后"
	// remarking begins a clause that explains, and asks for nothing.
	remarking vocab.Set = "once because since thanks thank 因为 以便 谢谢"
	negating  vocab.Set = "no not never without nothing none don-t doesn-t isn-t leave keep 不 勿 无需 留空 保持"
	// unsetting says that a box is to be cleared.
	unsetting vocab.Set = "no not never without don-t doesn-t isn-t off untick uncheck unselect deselect clear disable hide stop " +
		"inactive deactivate 不 勿 无需 取消 关闭 关掉 禁用 停用 隐藏 去掉"
	setting  vocab.Set = "select tick check choose enable 勾选 勾上 选中 选择 选"
	pressing vocab.Set = "click clicking press pressing hit tap 点击 单击 点 按下"
	opening  vocab.Set = "open show go switch expand select choose start launch 打开 显示 切换 展开 选中 选择 启动"
	// acting is what a task can ask for besides entering values, and what no run may leave out.
	acting vocab.Set = vocab.Removing + " " + vocab.Saving + " submit print export import 提交 打印 导出 导入"
	// reckoning needs counting or comparing, which a small model does not do reliably.
	reckoning vocab.Set = "cheapest dearest lowest highest largest smallest biggest oldest newest latest earliest most least " +
		"each every all if unless first second third last 最 每 所有 全部 如果 第"
	// referring says that a value is to be read from the screen.
	referring vocab.Set = "same value-of shown-in shown-on listed 相同 一样 的值"
	// becoming stands before a new value.
	becoming vocab.Set = "to as 成 为 到"
)

// What the name of a control suggests.
const (
	advancing vocab.Set = "next continue 下一步 继续"
	closing   vocab.Set = "close done 关闭 關閉"
	agreeing  vocab.Set = "ok yes confirm continue 确定 確定 是 确认 好"
	// risky controls are pressed only if the task names them.
	risky vocab.Set = vocab.Removing + " " + vocab.Dismissing + " " + vocab.Submitting + " ok apply reset clear restore revert " +
		"undo cut paste lock log-out logout sign-out donate print connect 确定 应用 重置 清除 清空 恢复 撤销 剪切 粘贴 锁定 注销 捐赠 打印 连接"
	// browsers are the programs in which only the page counts.
	browsers vocab.Set = "chromium chrome msedge edge firefox iexplore brave opera 360se 360chrome qqbrowser"
)
