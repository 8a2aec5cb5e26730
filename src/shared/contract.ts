import { type ContractRouterClient, eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { SIGN_IN_METHODS, type Account, type AccountList, type SignInStep } from './accounts.ts';
import type { AttemptPage, Overview } from './analytics.ts';
import type { DraftFile } from './attachments.ts';
import type { Backup } from './backups.ts';
import { type Job, STRATEGIES } from './compaction.ts';
import type { Conversation, ConversationSummary, Meter } from './conversations.ts';
import type { EngineEvent } from './events.ts';
import { EXPORT_FORMATS, type SavedExport } from './exports.ts';
import type { HooksState } from './hooks.ts';
import type { CheckpointReport, DepthRange, NextRequest, PinRow, RequestPart } from './inspector.ts';
import { MAX_TEXT_LENGTH, MAX_TITLE_LENGTH } from './limits.ts';
import { modelsContract } from './models-contract.ts';
import { EFFORTS, SERVICE_TIERS, VERBOSITIES } from './models.ts';
import { readingContract } from './reading-contract.ts';
import { organisingContract } from './organising-contract.ts';
import type { SearchResults } from './search.ts';
import { type SettingsState, settingsSchema } from './settings.ts';
import type { ImportProgress, ImportReport } from './transfer.ts';
import type { CheckpointRow, Page } from './transcript.ts';
import { CHOICES, type Choice } from './errors.ts';
import type { DeletionImpact } from './turns.ts';
import { toolsContract } from './tools-contract.ts';

const text = z.string().max(MAX_TEXT_LENGTH, 'That text is over four million characters. Send it in parts.');
/** The keys of draft files. */
const files = z.array(z.int()).optional();
const choice = z.enum(Object.keys(CHOICES) as [Choice, ...Choice[]]);
const account = z.object({ account: z.string() });
const conversation = z.object({ conversation: z.string() });
const nextRequest = conversation.extend({
  draft: text.optional(),
  fresh: z.object({ recallsPastFresh: z.boolean() }).optional(),
});
const options = z
  .object({
    account: z.string().nullable(),
    model: z.string().trim().min(1).nullable(),
    effort: z.enum(EFFORTS).nullable(),
    verbosity: z.enum(VERBOSITIES).nullable(),
    serviceTier: z.enum(SERVICE_TIERS).nullable(),
    instructions: text.nullable(),
    searchesWeb: z.boolean(),
    project: z.string().nullable(),
  })
  .partial();

/**
 * Every call that the renderer can make. A failed call rejects with an ORPCError whose `data` is a Problem.
 * The renderer imports only types from this file, which keeps zod out of its bundle.
 */
export const contract = {
  events: oc.output(eventIterator(type<EngineEvent>())),
  about: oc.output(type<{ version: string; dataFolder: string; isDemo: boolean }>()),

  conversations: {
    /** Newest first. */
    list: oc.input(z.object({ limit: z.int().min(1).max(500) })).output(type<ConversationSummary[]>()),
    get: oc.input(conversation).output(type<Conversation>()),
    create: oc.input(options).output(type<Conversation>()),
    update: oc.input(
      conversation.extend({
        changes: options.extend({
          title: z.string().trim().min(1, 'Type a title.').max(MAX_TITLE_LENGTH).optional(),
          transcriptMode: z.enum(['expanded', 'placeholder']).optional(),
          recallsPastFresh: z.boolean().optional(),
        }),
      }),
    ),
    /** It can be undone for UNDO_LAPSE_MS, or until Pleat quits. */
    delete: oc.input(conversation),
    undoDelete: oc.input(conversation),
    /** With a null conversation, the meter of a new one with these options. */
    meter: oc
      .input(z.object({ conversation: z.string().nullable(), options: options.optional() }))
      .output(type<Meter>()),
  },

  ...organisingContract,

  /** A null conversation is the one not started yet. */
  drafts: {
    get: oc.input(z.object({ conversation: z.string().nullable() })).output(type<string>()),
    /** Returns the text's tokens. */
    save: oc.input(z.object({ conversation: z.string().nullable(), text })).output(type<number>()),
    /** Its files, and the tokens of its text. */
    describe: oc
      .input(z.object({ conversation: z.string().nullable() }))
      .output(type<{ files: DraftFile[]; textTokens: number }>()),
    /**
     * Reads and stores a file, or refuses it by name. Only the page can decode images, so it says when it could not,
     * and makes the JPEG that stands in for a large one. `options` are those of the conversation not started yet.
     */
    attach: oc
      .input(
        z.object({
          conversation: z.string().nullable(),
          options: options.optional(),
          name: z.string().min(1).max(1000),
          file: z.instanceof(Blob),
          isUndecodable: z.boolean().optional(),
          scaled: z.instanceof(Blob).optional(),
        }),
      )
      .output(type<DraftFile>()),
    detach: oc.input(z.object({ key: z.int() })),
  },

  transcript: {
    /** Up to `limit` entries in the conversation's transcript mode: the newest, or those before or after a depth. */
    page: oc
      .input(
        conversation.extend({ before: z.int().optional(), after: z.int().optional(), limit: z.int().min(1).max(500) }),
      )
      .output(type<Page>()),
    /** Moves to the branch of the entry's sibling with that index. */
    showVersion: oc.input(conversation.extend({ entry: z.int(), index: z.int().min(0) })),
    /** Makes an entry part of the transcript: moves to its branch, and expands the transcript if it is folded away. */
    reveal: oc.input(conversation.extend({ entry: z.int() })).output(type<{ depth: number }>()),
    /** The id of the entry that recall and citations give this number, on the current branch. */
    cited: oc.input(conversation.extend({ number: z.int() })).output(type<number>()),
  },

  reading: readingContract,

  search: {
    /** Titles and messages on every branch, or the messages of one conversation. Abort a call that is outdated. */
    find: oc
      .input(
        z.object({
          query: text,
          conversation: z.string().optional(),
          offset: z.int().min(0).optional(),
          limit: z.int().min(1).max(500),
        }),
      )
      .output(type<SearchResults>()),
  },

  attachments: {
    /** Its bytes. The blob has no type of its own: give it the attachment's only if that is an image's. */
    read: oc.input(z.object({ id: z.string() })).output(type<Blob>()),
  },

  chat: {
    /** Returns once the message is on disk and the draft is cleared. With `replacing`, it is an edit of that message. */
    send: oc.input(conversation.extend({ text, replacing: z.int().optional(), files })),
    /** Asks again for the reply to `entry`'s turn, or to the last turn. An earlier reply stays as another version. */
    retry: oc.input(conversation.extend({ entry: z.int().optional() })),
    /** Answers the conversation's failure with one of its choices, and goes on with the turn. */
    choose: oc.input(conversation.extend({ choice })),
    /** Like `send`, but while a reply is being written the message waits, on disk, for it to end well. */
    sendOrQueue: oc.input(conversation.extend({ text, files })),
    /** Sends the first message of a queue that a stop or a failure has paused. */
    sendQueued: oc.input(conversation),
    /** The files of a message that is taken back return to the draft. */
    unqueue: oc.input(conversation.extend({ message: z.string(), isTakenBack: z.boolean().optional() })),
    stop: oc.input(conversation),
  },

  /** Each acts on the whole turn that holds `entry`. */
  turns: {
    /** Copies the branch through that turn, or all of it, into a new conversation. Returns its id. */
    fork: oc.input(conversation.extend({ entry: z.int().optional() })).output(type<string>()),
    impact: oc.input(conversation.extend({ entry: z.int() })).output(type<DeletionImpact>()),
    delete: oc.input(conversation.extend({ entry: z.int() })),
    undoDelete: oc.input(conversation),
  },

  compaction: {
    /** Returns at once; `job` events follow. With `upTo`, it ends with that entry's turn. A `focus` makes it a summary. */
    start: oc
      .input(
        conversation.extend({
          upTo: z.int().optional(),
          strategy: z.enum(STRATEGIES).optional(),
          focus: z.string().trim().max(2000, 'Say what to keep in 2,000 characters or fewer.').optional(),
        }),
      )
      .output(type<Job>()),
    cancel: oc.input(conversation),
    /** Answers a failed job with one of its problem's choices. */
    choose: oc.input(conversation.extend({ choice })),
    /** Runs a failed job again. */
    retry: oc.input(conversation),
    /** What `start` would fold now. Null when there is nothing to. */
    plan: oc.input(conversation.extend({ upTo: z.int().optional() })).output(type<DepthRange | null>()),
    /** Takes the checkpoint in use out of use. With `checkpoint`, only if it is still that one. */
    undo: oc.input(conversation.extend({ checkpoint: z.int().optional() })),
    /** Puts a rejected checkpoint back into use, or the one last undone, with no request. */
    restore: oc.input(conversation.extend({ checkpoint: z.int().optional() })),
    /** Makes a new checkpoint from the one in use. */
    editSummary: oc.input(
      conversation.extend({ checkpoint: z.int(), text: text.trim().min(1, 'A summary cannot be empty.') }),
    ),
    dismiss: oc.input(conversation),
    jobs: oc.output(type<Job[]>()),
  },

  /** A `history` event follows each change. */
  pins: {
    /** Oldest first. */
    list: oc.input(conversation).output(type<PinRow[]>()),
    add: oc.input(conversation.extend({ entry: z.int() })),
    /** With `pin`, it rewrites that note. */
    saveNote: oc.input(
      conversation.extend({ text: text.trim().min(1, 'Type a note first.'), pin: z.int().optional() }),
    ),
    remove: oc.input(conversation.extend({ pin: z.int() })),
  },

  inspector: {
    request: oc.input(nextRequest).output(type<NextRequest>()),
    parts: oc
      .input(nextRequest.extend({ first: z.int().min(0), limit: z.int().min(1).max(100) }))
      .output(type<RequestPart[]>()),
    /** The whole text of one part. */
    text: oc.input(nextRequest.extend({ index: z.int().min(0) })).output(type<string>()),
    /** As JSON. */
    body: oc.input(nextRequest).output(type<string>()),
    /** Those of the branch, newest first. */
    checkpoints: oc.input(conversation).output(type<CheckpointRow[]>()),
    checkpoint: oc.input(conversation.extend({ checkpoint: z.int() })).output(type<CheckpointReport>()),
  },

  imports: {
    /**
     * Imports files, folders and zips, or all the files of an upload, which is then discarded. Progress comes first and
     * the report last. It fails when it can read no conversation at all. Abort the call to cancel without a report.
     */
    run: oc
      .input(z.object({ paths: z.array(z.string()).default([]), upload: z.uuid().optional() }))
      .output(eventIterator(type<ImportProgress | ImportReport>())),
    /** Stops the running import, which then sends its report. */
    cancel: oc,
    /**
     * For a page that has files but no paths. It makes up the upload's id, numbers its files, and sends each in order,
     * in chunks of UPLOAD_CHUNK_BYTES.
     */
    upload: oc.input(z.object({ upload: z.uuid(), file: z.int(), name: z.string(), chunk: z.instanceof(Blob) })),
    /** Removes an upload that will not be run. */
    discard: oc.input(z.object({ upload: z.uuid() })),
  },

  analytics: {
    overview: oc.input(conversation).output(type<Overview>()),
    /** `before` is the last attempt of the page before. */
    attempts: oc
      .input(conversation.extend({ before: z.int().optional(), limit: z.int().min(1).max(500) }))
      .output(type<AttemptPage>()),
  },

  /** Desktop only: asks the user what to import. Dismissed, it gives no paths. */
  dialogs: { open: oc.input(z.object({ kind: z.enum(['files', 'folder']) })).output(type<string[]>()) },

  exports: {
    /** A null conversation is all of them. Null when the save dialog was dismissed. Abort the call to cancel. */
    save: oc
      .input(z.object({ conversation: z.string().nullable(), format: z.enum(EXPORT_FORMATS) }))
      .output(type<SavedExport | null>()),
    /** The next chunk of a download, or null at its end. */
    read: oc
      .input(z.object({ download: z.string().regex(/^[\da-f-]{36}(\.zip)?$/), offset: z.int().min(0) }))
      .output(type<Blob | null>()),
  },

  backups: {
    /** Newest first. */
    list: oc.output(type<Backup[]>()),
    create: oc.output(type<Backup>()),
    /** A `restored` event follows. */
    restore: oc.input(z.object({ name: z.string() })),
  },

  accounts: {
    list: oc.output(type<AccountList>()),
    /** Checks the key against the endpoint, then stores it. With `account`, it replaces that account's key. */
    addKey: oc
      .input(
        z.object({
          key: z.string().max(4096),
          baseUrl: z.string().max(2048).optional(),
          account: z.string().optional(),
        }),
      )
      .output(type<Account>()),
    /** Abort the call to give up. */
    signIn: oc
      .input(z.object({ method: z.enum(SIGN_IN_METHODS), account: z.string().optional() }))
      .output(eventIterator(type<SignInStep>())),
    setDefault: oc.input(account),
    remove: oc.input(account),
  },

  tools: toolsContract,
  models: modelsContract,

  hooks: {
    /** Reads hooks.json anew. */
    list: oc.output(type<HooksState>()),
    /** Takes the command as the user saw it, so that one changed meanwhile is not trusted unseen. */
    setTrust: oc.input(z.object({ command: text, isTrusted: z.boolean() })),
  },

  settings: {
    get: oc.output(type<SettingsState>()),
    /** Replaces the whole file. */
    save: oc.input(settingsSchema),
  },
};

export type Client = ContractRouterClient<typeof contract>;
