// The form of ../../fixtures/README.md, made of Windows' standard controls.
program form;

{$mode objfpc}{$H+}

uses Windows, Interfaces, Classes, SysUtils, Graphics, Controls, Forms, StdCtrls, ExtCtrls, ComCtrls, Menus, Clipbrd,
  fixture;

type
  TPasting = (pasteAtOnce, pasteNever, pasteLate);

  TLine = class(TEdit)
  public
    Pasting: TPasting;
    Standard: Windows.WNDPROC;
    procedure CreateWnd; override;
    procedure PasteNow(Sender: TObject);
  end;

  TMain = class(TFixture)
  private
    Status, Clock: TStaticText;
    NameLine, Customer: TLine;
    Fruit: TListBox;
    function NewText(AParent: TWinControl; const Title: string; X, Y, AWidth: Integer): TStaticText;
    function NewButton(const Title: string; X, Y, AWidth: Integer): TButton;
    procedure AddField(Field: TControl; const Title: string; X, Y, AHeight: Integer);
    procedure AddLines;
    procedure AddChoices;
    procedure AddMenus;
    procedure AddTable(Rows: Integer);
    procedure AddButtons(Count: Integer);
    procedure AddTargets(Count: Integer);
    function Ask(const Title, Answer: string; Cancellable: Boolean): Boolean;
    procedure Use(const Event: string);
    procedure Clicked(Sender: TObject);
    procedure DeletePerson(Sender: TObject);
    procedure OpenFruit(Sender: TObject);
    procedure Finish(Sender: TObject);
    procedure Tick(Sender: TObject);
    procedure LeftName(Sender: TObject);
    procedure Cell(Sender: TObject; Item: TListItem);
    procedure Key(Sender: TObject; var Code: Word; Shift: TShiftState);
    procedure Hit(Sender: TObject; Button: TMouseButton; Shift: TShiftState; X, Y: Integer);
  protected
    function ValueOf(Control: TControl): string; override;
  public
    constructor Create(AOwner: TComponent); override;
  end;

procedure After(Owner: TComponent; Milliseconds: Integer; Handler: TNotifyEvent);
begin
  with TTimer.Create(Owner) do
  begin
    Interval := Milliseconds;
    OnTimer := Handler;
  end;
end;

// The library passes WM_PASTE on to the control whatever a handler says, so it is caught before the library.
function LineProcedure(Window: HWND; Message: UINT; W: WPARAM; L: LPARAM): LRESULT; stdcall;
var
  Line: TLine;
begin
  Line := TLine(GetProp(Window, 'line'));
  if Message <> WM_PASTE then Exit(Windows.CallWindowProcW(Line.Standard, Window, Message, W, L));
  if Line.Pasting = pasteLate then After(Line, 500, @Line.PasteNow);
  Result := 0;
end;

procedure TLine.CreateWnd;
begin
  inherited;
  if Pasting = pasteAtOnce then Exit;
  SetProp(Handle, 'line', THandle(Self));
  Standard := Windows.WNDPROC(SetWindowLongPtrW(Handle, GWL_WNDPROC, PtrInt(@LineProcedure)));
end;

procedure TLine.PasteNow(Sender: TObject);
begin
  TTimer(Sender).Enabled := False;
  SelText := Clipboard.AsText;
end;

constructor TMain.Create(AOwner: TComponent);
var
  Title: string;
  X: Integer = 10;
begin
  inherited Create(AOwner);
  Font.Name := 'Microsoft YaHei';
  Font.Height := -Px(14);
  if Flag('grid') + Flag('buttons') = '' then Open('Customer form', 720, 470) else Open('Customer form', 1020, 470);
  Status := NewText(Self, 'Ready', 10, 420, 690);
  Track('Status', Status);
  if Flag('grid') <> '' then
    AddTable(StrToInt(Flag('grid')))
  else if Flag('buttons') <> '' then
    AddButtons(StrToInt(Flag('buttons')))
  else if Flag('targets') <> '' then
    AddTargets(StrToInt(Flag('targets')))
  else
  begin
    AddMenus;
    AddLines;
    AddChoices;
    for Title in TStringArray.Create('Save', '保存', '不保存', 'Archive', 'Nothing', 'Slow', 'Wizard') do
    begin
      NewButton(Title, X, 380, 90).Enabled := Title <> 'Archive';
      Inc(X, 98);
    end;
    ActiveControl := NameLine;
    if HasFlag('on-exit') then NameLine.OnExit := @LeftName;
    KeyPreview := True;
    OnKeyDown := @Key;
  end;
end;

function TMain.NewText(AParent: TWinControl; const Title: string; X, Y, AWidth: Integer): TStaticText;
begin
  Result := TStaticText.Create(Self);
  Result.ShowAccelChar := False;
  Put(Result, AParent, Title, X, Y, AWidth, 20);
end;

function TMain.NewButton(const Title: string; X, Y, AWidth: Integer): TButton;
begin
  Result := TButton.Create(Self);
  Put(Result, Self, Title, X, Y, AWidth, 28);
  Result.OnClick := @Clicked;
  Track(Title, Result);
end;

procedure TMain.AddField(Field: TControl; const Title: string; X, Y, AHeight: Integer);
begin
  NewText(Self, Title, X, Y + 3, 76);
  Put(Field, Self, '', X + 80, Y, 240, AHeight);
  Track(Title, Field);
end;

procedure TMain.AddLines;
var
  Title: string;
  Line: TLine;
  Notes: TMemo;
  Y: Integer = 10;
begin
  for Title in TStringArray.Create('Name', '客户名称', 'Password', 'Code', 'Upper', 'Account', 'Remark', 'Serial') do
  begin
    Line := TLine.Create(Self);
    AddField(Line, Title, 10, Y, 26);
    Line.ReadOnly := Title = 'Serial';
    case Title of
      'Name': NameLine := Line;
      '客户名称': Customer := Line;
      'Password': Line.PasswordChar := '*';
      'Code': Line.MaxLength := 5;
      'Upper': Line.CharCase := ecUppercase;
      'Account': Line.Pasting := pasteNever;
      'Remark': Line.Pasting := pasteLate;
      'Serial': Line.Text := 'SN-001';
    end;
    Inc(Y, 34);
  end;
  Notes := TMemo.Create(Self);
  Notes.ScrollBars := ssVertical;
  AddField(Notes, 'Notes', 10, Y, 84);
end;

procedure TMain.AddChoices;
var
  Country: TComboBox;
  Subscribe: TCheckBox;
  Retail: TRadioButton;
  Volume: TTrackBar;
  Tabs: TPageControl;
  Title: string;
  Remove: TButton;
  Y: Integer = 280;
begin
  Country := TComboBox.Create(Self);
  Country.Style := csDropDownList;
  AddField(Country, 'Country', 370, 10, 26);
  Country.Items.CommaText := 'China,France,Germany';
  Country.ItemIndex := 0;

  Fruit := TListBox.Create(Self);
  AddField(Fruit, 'Fruit', 370, 44, 70);
  Fruit.Items.CommaText := 'Apple,Banana,Cherry';
  Fruit.OnDblClick := @OpenFruit;
  Fruit.PopupMenu := TPopupMenu.Create(Self);
  AddItem(Fruit.PopupMenu.Items, 'Rename', @Clicked);
  AddItem(Fruit.PopupMenu.Items, 'Remove', @Clicked);

  Volume := TTrackBar.Create(Self);
  Volume.Max := 100;
  Volume.TickStyle := tsNone;
  AddField(Volume, 'Volume', 370, 120, 26);

  Subscribe := TCheckBox.Create(Self);
  Put(Subscribe, Self, 'Subscribe', 370, 152, 120, 22);
  Track('Subscribe', Subscribe);
  Retail := TRadioButton.Create(Self);
  Put(Retail, Self, 'Retail', 370, 178, 90, 22);
  Retail.Checked := True;
  Track('Plan', Retail);
  Put(TRadioButton.Create(Self), Self, 'Wholesale', 470, 178, 110, 22);

  Tabs := TPageControl.Create(Self);
  Put(Tabs, Self, '', 370, 206, 320, 66);
  Track('Tab', Tabs);
  for Title in TStringArray.Create('General', 'Advanced') do
  begin
    Tabs.AddTabSheet.Caption := Title;
    NewText(Tabs.Pages[Tabs.PageCount - 1], Title + ' page', 8, 8, 200);
  end;

  for Title in TStringArray.Create('Alice', 'Bob') do
  begin
    Remove := NewButton('Delete ' + Title, 450, Y, 80);
    Remove.Hint := Remove.Caption;
    Remove.Caption := 'Delete';
    Remove.Tag := PtrInt(NewText(Self, Title, 370, Y + 4, 76));
    Remove.OnClick := @DeletePerson;
    Inc(Y, 32);
  end;
  if not HasFlag('clock') then Exit;
  Clock := NewText(Self, '', 370, 350, 200);
  After(Self, 100, @Tick);
end;

procedure TMain.AddMenus;
var
  FileMenu, Formats: TMenuItem;
begin
  Menu := TMainMenu.Create(Self);
  FileMenu := AddItem(Menu.Items, 'File', nil);
  AddItem(FileMenu, 'New', @Clicked);
  Formats := AddItem(FileMenu, 'Export', nil);
  AddItem(Formats, 'CSV', @Clicked);
  AddItem(Formats, 'PDF', @Clicked);
  AddItem(FileMenu, 'Print', @Clicked).Enabled := False;
  AddItem(AddItem(Menu.Items, 'Help', nil), 'About', @Clicked);
end;

procedure TMain.AddTable(Rows: Integer);
var
  Table: TListView;
  Column: Integer;
begin
  Table := TListView.Create(Self);
  Put(Table, Self, '', 10, 10, 1000, 400);
  Table.ViewStyle := vsReport;
  Table.RowSelect := True;
  Table.ReadOnly := True;
  Table.OwnerData := True;
  Table.OnData := @Cell;
  for Column := 1 to 12 do
    with Table.Columns.Add do
    begin
      Caption := 'C' + IntToStr(Column);
      Width := Px(80);
    end;
  Table.Items.Count := Rows;
  Track('Row', Table);
end;

procedure TMain.Cell(Sender: TObject; Item: TListItem);
var
  Column: Integer;
begin
  Item.Caption := Format('r%dc1', [Item.Index + 1]);
  for Column := 2 to 12 do Item.SubItems.Add(Format('r%dc%d', [Item.Index + 1, Column]));
end;

procedure TMain.AddButtons(Count: Integer);
var
  I: Integer;
begin
  for I := 0 to Count - 1 do NewButton('B' + IntToStr(I + 1), 10 + 50 * (I mod 20), 10 + 28 * (I div 20), 50);
end;

// AddTargets scatters small squares, each of its own colour.
procedure TMain.AddTargets(Count: Integer);
var
  I, Side: Integer;
  Target: TStaticText;
begin
  Side := StrToInt(Flag('side', '8'));
  for I := 0 to Count - 1 do
  begin
    Target := TStaticText.Create(Self);
    Put(Target, Self, 'T' + IntToStr(I + 1), 3 + 35 * (I mod 20) + I mod 7, 3 + 39 * (I div 20) + I mod 11, 8, 8);
    Target.SetBounds(Target.Left, Target.Top, Side, Side);
    Target.Transparent := False;
    Target.Color := RGBToColor(255, 0, I);
    Target.Font.Color := Target.Color;
    Target.OnMouseDown := @Hit;
  end;
  OnMouseDown := @Hit;
end;

procedure TMain.Hit(Sender: TObject; Button: TMouseButton; Shift: TShiftState; X, Y: Integer);
begin
  if Sender = Self then Note('Miss') else Note(TControl(Sender).Caption);
  if (Sender <> Self) and HasFlag('vanish') then TControl(Sender).Hide;
end;

function TMain.ValueOf(Control: TControl): string;
begin
  if Control is TRadioButton then Exit(BoolToStr(TRadioButton(Control).Checked, 'Retail', 'Wholesale'));
  if not (Control is TListView) then Exit(inherited);
  Result := '';
  if TListView(Control).ItemIndex >= 0 then Result := IntToStr(TListView(Control).ItemIndex + 1);
end;

function TMain.Ask(const Title, Answer: string; Cancellable: Boolean): Boolean;
var
  Dialog: TForm;

  procedure AddAnswer(const Choice: string; X: Integer; Outcome: TModalResult);
  var
    Button: TButton;
  begin
    Button := TButton.Create(Dialog);
    Put(Button, Dialog, Choice, X, 60, 90, 28);
    Button.ModalResult := Outcome;
    Button.Cancel := Outcome = mrCancel;
  end;

begin
  Dialog := TForm.CreateNew(nil);
  Dialog.Font := Font;
  Dialog.BorderStyle := bsDialog;
  Put(Dialog, nil, Title, 0, 0, 260, 104);
  Dialog.Position := poMainFormCenter;
  NewText(Dialog, 'This is ' + Title + '.', 24, 20, 220);
  AddAnswer(Answer, 24, mrOK);
  if Cancellable then AddAnswer('Cancel', 130, mrCancel);
  Result := Dialog.ShowModal = mrOK;
  Dialog.Release;
  if Result then Note(Answer) else if Cancellable then Note('Cancel');
end;

procedure TMain.Use(const Event: string);
begin
  case Event of
    'Save': Status.Caption := 'Saved ' + NameLine.Text;
    '保存': Status.Caption := '已保存 ' + Customer.Text;
    '不保存': Status.Caption := '已放弃';
    'Slow': After(Self, 1000, @Finish);
    'Nothing', 'Wizard', 'About': ;
  else
    if Event[1] = 'B' then Status.Caption := 'Pressed ' + Event else Status.Caption := Event;
  end;
  Note(Event);
  if Event = 'About' then Ask('About', 'OK', False);
  if (Event = 'Wizard') and Ask('Step 1', 'Next', True) and Ask('Step 2', 'Continue', True) and
    Ask('Step 3', 'Finish', True) then
    Status.Caption := 'Wizard finished';
end;

procedure TMain.Clicked(Sender: TObject);
begin
  if Sender is TMenuItem then Use(TMenuItem(Sender).Caption) else Use(TControl(Sender).Caption);
end;

procedure TMain.DeletePerson(Sender: TObject);
begin
  TControl(TButton(Sender).Tag).Hide;
  TButton(Sender).Hide;
  Note(TButton(Sender).Hint);
end;

procedure TMain.OpenFruit(Sender: TObject);
begin
  Use('Open ' + Fruit.GetSelectedText);
end;

procedure TMain.Finish(Sender: TObject);
begin
  TTimer(Sender).Enabled := False;
  Status.Caption := 'Finished';
end;

procedure TMain.Tick(Sender: TObject);
begin
  Clock.Caption := Copy(FormatDateTime('hh:nn:ss.zzz', Now), 1, 10) + '  ' + '|/-\'[1 + GetTickCount64 div 100 mod 4];
end;

procedure TMain.LeftName(Sender: TObject);
begin
  Status.Caption := 'Took ' + NameLine.Text;
end;

procedure TMain.Key(Sender: TObject; var Code: Word; Shift: TShiftState);
begin
  if (Code = VK_RETURN) and HasFlag('enter-is-tab') then
  begin
    keybd_event(VK_TAB, 0, 0, 0);
    keybd_event(VK_TAB, 0, KEYEVENTF_KEYUP, 0);
  end
  else if (Code = VK_RETURN) and (ActiveControl = NameLine) then
    Note('Enter')
  else if (Code = Ord('S')) and (Shift = [ssCtrl]) then
    Use('Save')
  else
    Exit;
  Code := 0;
end;

// Splash shows a window without a title bar, as a program does while it loads.
procedure Splash(Milliseconds: Integer);
var
  Screen: TForm;
  Ends: QWord;
begin
  Screen := TForm.CreateNew(nil);
  Screen.BorderStyle := bsNone;
  Put(Screen, nil, 'Loading', 200, 200, 400, 200);
  NewLabel(Screen, 'Loading...', 20, 20);
  Screen.Show;
  Ends := GetTickCount64 + Milliseconds;
  while GetTickCount64 < Ends do
  begin
    Application.ProcessMessages;
    Sleep(10);
  end;
  Screen.Free;
end;

var
  Main: TMain;

begin
  if not HasFlag('dpi-unaware') then DeclareDPIAware;
  Application.Initialize;
  if Flag('splash') <> '' then Splash(StrToInt(Flag('splash')));
  Application.CreateForm(TMain, Main);
  Application.Run;
end.
