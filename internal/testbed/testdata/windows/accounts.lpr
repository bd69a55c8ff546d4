// A customer file with a sign-in, a search, refusals and a notice. README.md lists its controls and its file.
program accounts;

{$mode objfpc}{$H+}

uses Windows, Interfaces, Classes, SysUtils, Controls, Forms, StdCtrls, Dialogs, LazUTF8, fixture;

type
  TMain = class(TFixture)
  private
    User, Code, Customer, Limit, Day: TEdit;
    SignInButton, AddButton, EditButton: TButton;
    Status: TLabel;
    Known: TStringList;
    Mode: string;
    Saves: Integer;
    function AddField(const Title: string; Y: Integer): TEdit;
    function AddButtonAt(const Title: string; X, Y: Integer; Handler: TNotifyEvent): TButton;
    procedure Refuse(const Reason: string);
    procedure SignIn(Sender: TObject);
    procedure Find(Sender: TObject);
    procedure BeginEditing(Sender: TObject);
    procedure Save(Sender: TObject);
  public
    constructor Create(AOwner: TComponent); override;
  end;

constructor TMain.Create(AOwner: TComponent);
var
  Line: string;
begin
  inherited Create(AOwner);
  Open('客户档案', 460, 330);
  Font.Name := 'SimSun';
  Font.Height := -Px(14);
  Known := TStringList.Create;
  if FileExists('accounts.csv') then
    for Line in string(ReadBytes('accounts.csv')).Split([#10]) do
      if Line <> '' then Known.Add(Line.Split([','])[1]);
  User := AddField('操作员', 14);
  SignInButton := AddButtonAt('登录', 340, 14, @SignIn);
  Code := AddField('编号', 58);
  AddButtonAt('查找', 340, 58, @Find);
  AddButton := AddButtonAt('新增', 100, 100, @BeginEditing);
  EditButton := AddButtonAt('修改', 210, 100, @BeginEditing);
  AddButton.Enabled := False;
  EditButton.Enabled := False;
  Customer := AddField('名称', 146);
  Limit := AddField('额度', 186);
  Day := AddField('日期', 226);
  AddButtonAt('保存', 340, 226, @Save);
  Status := NewLabel(Self, '请先登录', 14, 280);
  Track('Status', Status);
end;

function TMain.AddField(const Title: string; Y: Integer): TEdit;
begin
  NewLabel(Self, Title + '：', 14, Y + 3);
  Result := TEdit.Create(Self);
  Put(Result, Self, '', 100, Y, 220, 26);
  Track(Title, Result);
end;

function TMain.AddButtonAt(const Title: string; X, Y: Integer; Handler: TNotifyEvent): TButton;
begin
  Result := TButton.Create(Self);
  Put(Result, Self, Title, X, Y, 90, 28);
  Result.OnClick := Handler;
end;

procedure TMain.Refuse(const Reason: string);
begin
  MessageBoxW(Handle, PWideChar(UTF8ToUTF16(Reason)), PWideChar(UTF8ToUTF16('错误')), MB_ICONERROR);
end;

procedure TMain.SignIn(Sender: TObject);
begin
  SignInButton.Enabled := False;
  Status.Caption := '欢迎 ' + User.Text;
  AppendLine('sign-ins.txt', User.Text);
end;

procedure TMain.Find(Sender: TObject);
begin
  if SignInButton.Enabled then
  begin
    Refuse('尚未登录');
    Exit;
  end;
  Mode := '';
  EditButton.Enabled := Known.IndexOf(Code.Text) >= 0;
  AddButton.Enabled := not EditButton.Enabled;
  Status.Caption := BoolToStr(EditButton.Enabled, '找到 ', '没有 ') + Code.Text;
end;

procedure TMain.BeginEditing(Sender: TObject);
begin
  Mode := TButton(Sender).Caption;
  Customer.Clear;
  Limit.Clear;
  Status.Caption := '正在' + Mode;
end;

procedure TMain.Save(Sender: TObject);
begin
  if Mode = '' then Refuse('请先新增或修改')
  else if StrToIntDef(Limit.Text, -1) < 0 then Refuse('额度 ' + Limit.Text + ' 无效')
  else
  begin
    AppendLine('accounts.csv', string.Join(',', [Mode, Code.Text, Customer.Text, Limit.Text, Day.Text]));
    Known.Add(Code.Text);
    Mode := '';
    Inc(Saves);
    if Saves mod 7 = 2 then QuestionDlg('提示', '库存偏高', mtInformation, [mrOK, '知道了'], 0);
    Status.Caption := '已保存 ' + Code.Text;
    if FileExists('crash-after.txt') and (Trim(ReadBytes('crash-after.txt')) = Code.Text) then Tag := 1;
  end;
end;

type
  // TCrash ends the process at the first change of the code, after the save that crash-after.txt names.
  TCrash = class
    class procedure Check(Sender: TObject);
  end;

var
  Main: TMain;

class procedure TCrash.Check(Sender: TObject);
begin
  if Main.Tag = 1 then TerminateProcess(GetCurrentProcess, 3);
end;

begin
  DeclareDPIAware;
  Application.Initialize;
  Application.CreateForm(TMain, Main);
  Main.Code.OnChange := @TCrash(nil).Check;
  Application.Run;
end.
